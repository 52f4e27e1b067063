"""Figs. 4, 6, 8, 10, 14 and 16: the hidden units' inputs against the magnetisation or the energy."""

import itertools

import numpy as np
import pandas as pd

from isinglass.gauge.comparison import correlations, nearest_target
from isinglass.gauge.results import TrainedBlock
from isinglass.gauge.scoring import reconstruct
from isinglass.papers.gauge.typical import head_typical, typical_trial
from isinglass.plots.style import COLORS, COLUMN, MARKERS, Plot, new_figure


def _scatter(block: TrainedBlock, observable: np.ndarray, column: str, label: str, symbol: str) -> Plot:
    assert block.hidden_input is not None
    position = typical_trial(block)
    inputs = block.hidden_input[position].T
    figure = new_figure(COLUMN, 2.85 + 0.14 * -(-len(inputs) // 2))
    axes = figure.subplots()
    styles = itertools.cycle(zip(COLORS, MARKERS, strict=True))
    for unit, (values, r) in enumerate(zip(inputs, correlations(observable, inputs), strict=True), start=1):
        color, marker = next(styles)
        name = f"${symbol}_{{{unit}}}$, $r = {r:.3f}$"
        axes.plot(
            observable,
            values,
            marker,
            color=color,
            markersize=1.6,
            markeredgewidth=0,
            label=name,
            rasterized=True,
        )
    axes.set(xlabel=label, ylabel=f"Hidden unit's input ${symbol}_k$")
    head_typical(figure, block)
    figure.legend(loc="outside lower center", ncols=2, markerscale=2.5, handletextpad=0.2)
    table = {"trial": block.trial[position], "beta": block.test.betas[block.test.label], column: observable}
    return Plot(
        figure,
        pd.DataFrame(table | {f"{symbol}_{unit}": values for unit, values in enumerate(inputs, start=1)}),
    )


def against_magnetization(block: TrainedBlock) -> Plot:
    label = "Magnetisation $m$" if block.is_ferromagnet else r"Generalised magnetisation $m^\mathrm{R}$"
    # A gauge's sign is a convention, and so is that of its magnetisation. Take the one that the network chose.
    position = typical_trial(block)
    signs, _ = nearest_target(
        reconstruct(block, position), block.gauges[position], block.geometry, block.test.signs
    )
    aligned = signs[0] * signs[block.test.gauge_index] * block.test.magnetization
    return _scatter(block, aligned, "magnetization", label, "a")


def against_energy(block: TrainedBlock) -> Plot:
    return _scatter(
        block, block.test.energy / block.geometry.sites, "energy_per_site", "Energy per site $E/N$", "b"
    )
