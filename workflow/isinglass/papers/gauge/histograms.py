"""Figs. 12 and 13: histograms of the reconstruction error."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from isinglass.gauge.results import Scores
from isinglass.gauge.statistics import perfect_fraction
from isinglass.papers.gauge.published import PUBLISHED
from isinglass.plots.headings import head_figure
from isinglass.plots.style import COLUMN, FIRST, Plot, new_figure

_BINS, _INSET_BINS = 64, 11


def count_bars(axes: Axes, left: np.ndarray, counts: np.ndarray, width: float) -> None:
    """Counts on a logarithmic axis that starts just below one."""
    axes.set(yscale="log", ylim=(0.6, 2.5 * max(counts.max(), 4)))
    axes.bar(left, counts, width, align="edge", color=FIRST, linewidth=0)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())


def reconstruction_errors(scores: Scores, published: bool = False) -> Plot:
    """`published` says that these are the paper's samples and network, so that its number may stand beside ours."""
    wrong, chance = scores.wrong.astype(int), scores.entries // 2
    width = max(1, chance // _BINS)
    counts = np.bincount(wrong // width, minlength=chance // width + 1)
    near_zero = np.bincount(wrong, minlength=_INSET_BINS)[:_INSET_BINS]

    figure = new_figure(COLUMN, 2.85)
    axes = figure.subplots()
    count_bars(axes, width * np.arange(len(counts)), counts, width)
    reach = width * len(counts)
    axes.set(xlim=(-0.02 * reach, 1.02 * reach), ylabel="Trials")
    axes.set_xlabel(f"Reconstruction error (wrong {scores.unit}; bins of {width})")
    # The inset takes the top of the frame, so the axis grows until every bar under it fits below.
    beneath = max(counts[len(counts) // 4 :].max(), 1)
    axes.set_ylim(top=max(axes.get_ylim()[1], 0.6 * (beneath / 0.6) ** (1 / 0.45)))
    inset = axes.inset_axes((0.38, 0.62, 0.56, 0.33))
    count_bars(inset, np.arange(_INSET_BINS) - 0.45, near_zero, 0.9)
    inset.xaxis.set_major_locator(MaxNLocator(integer=True))
    inset.tick_params(labelsize="x-small")
    inset.text(0.96, 0.88, "bins of 1", transform=inset.transAxes, ha="right", va="top", fontsize="small")

    fraction, error = perfect_fraction(scores)
    paper = PUBLISHED[f"{'fnn' if scores.on_sites else 'cnn'}_perfect_fraction"]
    ours = f"{100 * fraction:.1f}" + (f" ± {100 * error:.1f}" if error > 0 else "")
    quote = f" (paper: over {paper:.0%})" * published
    axes.set_title(
        f"Perfect: {ours}% of {len(wrong):,} trial{'s' * (len(wrong) > 1)}{quote}", fontsize="small"
    )
    head_figure(figure, {"The network": scores})
    panels = {"main": (width, counts), "inset": (1, near_zero)}
    rows = [
        (panel, index * step, (index + 1) * step - 1, count)
        for panel, (step, heights) in panels.items()
        for index, count in enumerate(heights)
    ]
    table = pd.DataFrame(rows, columns=["panel", "error_from", "error_to", "trials"])
    return Plot(figure, table.assign(**scores.setting))
