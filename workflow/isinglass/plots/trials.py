"""The trials of one experiment, and the samples that they learn from."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from isinglass.estimates import Estimate
from isinglass.gauge import statistics
from isinglass.gauge.results import Scores, TrainedBlock
from isinglass.ising.results import IsingSamples
from isinglass.ising.validation import thermodynamics
from isinglass.plots.headings import setting_in_words
from isinglass.plots.style import FIRST, GREY, SECOND, THIRD, axes_or_new, ink

_MOST_BINS = 40


def _mark_mean(axes: Axes, mean: Estimate) -> None:
    error = np.nan_to_num(mean.error)
    axes.axvline(mean.value, color=SECOND, label=f"mean, {mean}".replace("-", "−"))
    axes.axvspan(mean.value - error, mean.value + error, color=SECOND, alpha=0.25, linewidth=0)


def draw_accuracies(scores: Scores, axes: Axes | None) -> Axes:
    axes = axes_or_new(axes)
    axes.hist(scores.accuracy, bins="sqrt", color=FIRST)
    _mark_mean(axes, statistics.accuracy(scores))
    axes.axvline(scores.test.chance, color=ink(), linestyle=":", label="chance")
    axes.set(
        xlabel="Test accuracy", ylabel="Trials", title=setting_in_words(scores.geometry, scores.test.origin)
    )
    axes.legend()
    return axes


def draw_losses(block: TrainedBlock, axes: Axes | None) -> Axes:
    axes, epochs = axes_or_new(axes), np.arange(1, block.loss.shape[1] + 1)
    mean, error = np.array([tuple(statistics.mean(losses, block.order)) for losses in block.loss.T]).T
    axes.plot(epochs, block.loss.T, color=GREY, linewidth=0.4, alpha=0.4)[0].set_label("trials")
    axes.errorbar(epochs, mean, error, color=FIRST, marker=".", label="mean", zorder=3)
    axes.set(
        xlabel="Epoch", ylabel="Cross-entropy", title=setting_in_words(block.geometry, block.test.origin)
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    return axes


def draw_energies(samples: IsingSamples, axes: Axes | None) -> Axes:
    axes, sites = axes_or_new(axes), samples.geometry.sites
    levels = np.union1d(samples.train.energy, samples.test.energy)
    # Each bin spans equally many levels, or the histogram would show teeth that are not in the samples.
    spacing = int(np.gcd.reduce(levels - levels[0])) or 4
    width = spacing * (np.ptp(levels) // spacing // _MOST_BINS + 1)
    edges = (np.arange(levels[0], levels[-1] + width + 1, width) - spacing / 2) / sites
    for (name, chain), color in zip(samples.chains.items(), (FIRST, THIRD), strict=True):
        axes.hist(
            chain.energy / sites, edges.tolist(), density=True, histtype="step", color=color, label=name
        )
    _mark_mean(axes, thermodynamics(samples)["energy"])
    title = f"{setting_in_words(samples.geometry, samples.origin)}, $\\beta$ = {samples.beta:.4g}"
    axes.set(xlabel="Energy per site", ylabel="Probability density", title=title)
    axes.legend()
    return axes
