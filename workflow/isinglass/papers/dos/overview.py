"""Mele et al., Fig. 1: the architectures, and a row of curves for each sweep."""

from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes

from isinglass.dos.sweeps.family import Family
from isinglass.dos.sweeps.tables import SweepKeys, gather, level_table
from isinglass.plots.curves import common_words, draw_row, stacked_parts
from isinglass.plots.style import BLACK, FIRST, PAGE, SECOND, Plot, letter_panels, new_figure

# Units drawn in each layer, their names, and the output.
_NETWORKS = (
    ((5, 1), ("$N$", ""), r"$\mathrm{sgn}(W\cdot\xi)$"),
    ((5, 3, 1), ("$N$", "$N_h$", ""), r"$\mathrm{sgn}(W^2\,\mathrm{sgn}(W^1\xi))$"),
    ((5, 3, 4), ("$N$", "$N_h$", "$N_o$"), r"$\mathrm{argmax}(W^2\,\mathrm{sgn}(W^1\xi))$"),
)


def overview(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    curves = gather(families, sweeps)
    figure = new_figure(PAGE, 1.3 + 1.8 * len(sweeps))
    top, body = stacked_parts(figure, [1.3, 1.8 * len(sweeps)])
    sketch = top.subplots()
    _sketch_networks(sketch)
    rows = body.subplots(len(sweeps), 2, squeeze=False)
    for (linear, log), (_, sweep) in zip(rows, curves.groupby("sweep", sort=False), strict=True):
        draw_row(linear, log, sweep)
        title = linear.annotate(common_words(sweep), (0, 1), (18, 6), "axes fraction", "offset points")
        title.set_in_layout(False)  # it may run on above the next panel
    letter_panels([sketch, *rows[:, 0]])
    return Plot(figure, level_table(curves))


def _sketch_networks(axes: Axes) -> None:
    for position, (sizes, names, output) in enumerate(_NETWORKS):
        xs = 4 * position + np.linspace(-1, 1, len(sizes))
        layers = [
            [(x, y) for y in np.arange(size) - (size - 1) / 2] for x, size in zip(xs, sizes, strict=True)
        ]
        wires = [wire for left, right in pairwise(layers) for wire in product(left, right)]
        for number, wire in enumerate(wires):
            axes.plot(
                *zip(*wire, strict=True), color=SECOND if number % 5 in (1, 3) else FIRST, linewidth=0.6
            )
        for layer, x, name in zip(layers, xs, names, strict=True):
            axes.plot(*zip(*layer, strict=True), "o", markersize=6, color="white", markeredgecolor=BLACK)
            axes.text(x, 2.5, name, ha="center", va="bottom")
        axes.text(4 * position, -2.6, output, ha="center", va="top")
    axes.plot([], [], color=FIRST, label="weight +1")
    axes.plot([], [], color=SECOND, label="weight −1")
    axes.legend(loc="center right")
    axes.set(xlim=(-2, 12.3), ylim=(-3.7, 3.3))
    axes.set_axis_off()
