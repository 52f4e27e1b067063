"""A network's gauge test, and the words that say what a figure of trials shows."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isinglass.gauge import statistics
from isinglass.gauge.results import Scores
from isinglass.gauge.verdict import GaugeTest, exact_bound
from isinglass.ising.lattice import Lattice
from isinglass.ising.results import OWN_SAMPLER
from isinglass.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, VERMILION, literal


def draw_test(test: GaugeTest, axes: Axes | None = None) -> Axes:
    if axes is None:
        from matplotlib import pyplot  # jobs draw without it

        _, axes = pyplot.subplots(figsize=(5.5, 2.2), layout="constrained")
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
    mark([chance, 0.5], [-0.45, 1.55], [1.45, 2.45], linestyles=":", label="chance")
    if np.isfinite(bound := exact_bound(test.gauge)):
        mark(bound, -0.45, 1.45, linestyles="--", label=f"exact bound, {bound:.4f}")
    axes.set(xlim=(0, 1.3), xticks=np.linspace(0, 1, 6), ylim=(2.6, -0.6))
    axes.set_xlabel("Share of test samples, or of bonds")
    axes.tick_params(axis="y", length=0)
    axes.set_title("\n".join([f"{literal(test.network)}: {test.verdict}", *test.remarks]))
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
