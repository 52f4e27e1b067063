"""A network's gauge test, and the words that say what a figure of trials shows."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isinglass.gauge import statistics
from isinglass.gauge.results import Scores
from isinglass.gauge.verdict import GaugeTest, exact_bound
from isinglass.ising.lattice import Lattice
from isinglass.ising.results import OWN_SAMPLER
from isinglass.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, VERMILION, axes_or_new, literal


def draw_test(test: GaugeTest, axes: Axes | None = None) -> Axes:
    axes = axes_or_new(axes)
    bars = {
        "Accuracy, no gauge": test.accuracy_ferro,
        "Accuracy, random gauge": test.accuracy_gauge,
        "Bonds found": test.bonds_found,
    }
    values, errors = np.nan_to_num([tuple(estimate) for estimate in bars.values()]).T
    axes.barh(list(bars), values, 0.6, xerr=errors, color=[BLUE, ORANGE, GREEN], error_kw={"lw": 0.8})
    for row, estimate in enumerate(bars.values()):
        text = "no score" if np.isnan(estimate.value) else str(estimate)
        axes.text(1.03, row, text, va="center", fontsize="small")
    chance, mark = test.gauge.test.chance, partial(axes.vlines, colors=BLACK, linewidth=0.8)
    mark(
        [chance, 0.5],
        [-0.45, 1.55],
        [1.45, 2.45],
        linestyles=":",
    )
    key = "dotted: chance"
    if np.isfinite(bound := exact_bound(test.gauge)):
        mark(bound, -0.45, 1.45, linestyles="--")
        key += f"; dashed: the exact bound, {bound:.4f}"
    axes.set(xlim=(0, 1.3), xticks=np.linspace(0, 1, 6), ylim=(2.6, -0.6))
    axes.set_xlabel(f"Share of test samples, or of bonds\n({key})")
    axes.tick_params(axis="y", length=0)
    remarks = [textwrap.fill(remark, 44) for remark in test.remarks]
    axes.set_title("\n".join([f"{literal(test.network)}: {test.verdict}", *remarks]))
    return axes


def draw_accuracies(scores: Scores, axes: Axes | None = None) -> Axes:
    axes, mean = axes_or_new(axes), statistics.accuracy(scores)
    axes.hist(scores.accuracy, bins="sqrt", color=BLUE)
    axes.axvline(mean.value, color=VERMILION, label=f"mean, {mean}")
    error = np.nan_to_num(mean.error)
    axes.axvspan(mean.value - error, mean.value + error, color=VERMILION, alpha=0.25, linewidth=0)
    axes.axvline(scores.test.chance, color=BLACK, linestyle=":", label="chance")
    axes.set(
        xlabel="Test accuracy", ylabel="Trials", title=setting_in_words(scores.geometry, scores.test.origin)
    )
    axes.legend()
    return axes


def setting_in_words(lattice: Lattice, origin: str) -> str:
    words = [f"L = {lattice.size}"]
    if lattice.name != "square":
        words.append(f"{lattice.name} lattice")
    if origin != OWN_SAMPLER:
        words.append(f"samples from {literal(origin)}")
    return ", ".join(words)


def head_figure(figure: Figure, networks: dict[str, Scores], *lines: str) -> None:
    """Say above a figure which samples it shows, and which of its networks have learned nothing."""
    scores = next(iter(networks.values()))
    warnings = [
        f"{name} has learned nothing: accuracy {statistics.accuracy(each)}, chance {each.test.chance:.3f}"
        for name, each in networks.items()
        if not statistics.has_learned(each)
    ]
    figure.suptitle(
        "\n".join([*warnings, setting_in_words(scores.geometry, scores.test.origin), *lines]),
        color=VERMILION if warnings else GREY,
        fontsize="small",
    )
