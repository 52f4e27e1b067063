"""A network's gauge test."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from isinglass.gauge.verdict import GaugeTest, exact_bound
from isinglass.plots.style import FIRST, SECOND, THIRD, axes_or_new, ink, literal


def draw_test(test: GaugeTest, axes: Axes | None = None) -> Axes:
    axes = axes_or_new(axes)
    bars = {
        "Accuracy, no gauge": test.accuracy_ferro,
        "Accuracy, random gauge": test.accuracy_gauge,
        "Bonds found": test.bonds_found,
    }
    values, errors = np.nan_to_num([tuple(estimate) for estimate in bars.values()]).T
    axes.barh(
        list(bars), values, 0.6, xerr=errors, color=[FIRST, SECOND, THIRD], ecolor=ink(), error_kw={"lw": 0.8}
    )
    for row, estimate in enumerate(bars.values()):
        text = "no score" if np.isnan(estimate.value) else str(estimate)
        axes.text(1.03, row, text, va="center", fontsize="small")
    chance, mark = test.gauge.test.chance, partial(axes.vlines, colors=ink(), linewidth=0.8)
    mark([chance, 0.5], [-0.45, 1.55], [1.45, 2.45], linestyles=":")
    key = "dotted: chance"
    if np.isfinite(bound := exact_bound(test.gauge)):
        mark(bound, -0.45, 1.45, linestyles="--")
        key += f"; dashed: the exact bound, {bound:.4f}"
    axes.set(xlim=(0, 1.3), xticks=np.linspace(0, 1, 6), ylim=(2.6, -0.6))
    axes.set_xlabel(f"Share of test samples, or of bonds\n({key})")
    axes.tick_params(axis="y", which="both", length=0)
    remarks = [textwrap.fill(remark, 44) for remark in test.remarks]
    axes.set_title("\n".join([f"{literal(test.network)}: {test.verdict}", *remarks]))
    return axes
