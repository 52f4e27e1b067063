"""Figs. 15 and 17: the unsigned reconstruction beside the sum of the gauges."""

import numpy as np

from isinglass.gauge.comparison import correlations, nearest_target
from isinglass.gauge.results import TrainedBlock
from isinglass.gauge.scoring import reconstruct
from isinglass.papers.gauge.typical import head_typical, typical_trial
from isinglass.plots.maps import SPIN_SCALE, full_scale, map_table, show_map
from isinglass.plots.style import Plot, new_figure

_BONDS = ["horizontal bonds", "vertical bonds", "diagonal bonds"]


def beside_reconstruction(block: TrainedBlock) -> Plot:
    position = typical_trial(block)
    field, gauges = reconstruct(block, position), block.gauges[position]
    signs, target = nearest_target(field, gauges, lattice := block.geometry, block.test.signs)
    on_sites, bonds = field.ndim == lattice.dimensions, _BONDS[: len(lattice.steps)]
    symbol, parts = (r"\Gamma", ["sites"]) if on_sites else (r"\Theta", bonds)
    name = "".join(f"{'+' if sign > 0 else '-'}{symbol}_{index}" for index, sign in enumerate(signs, start=1))
    field, target = (np.reshape(values, (-1, *gauges.shape[1:])) for values in (field, target))

    figure = new_figure(5.4, 0.35 + 2.15 * len(parts))
    maps: dict[str, np.ndarray] = {}
    for (left, right), part, found, true in zip(
        figure.subplots(len(parts), 2, squeeze=False), parts, field, target, strict=True
    ):
        maps |= {f"reconstruction, {part}": found, f"sum of gauges, {part}": true}
        title = rf"${symbol}_\mathrm{{rec}}$, $r = {correlations(found, true[None])[0]:.3f}$"
        bar = figure.colorbar(show_map(left, found, full_scale(found), title), ax=left, shrink=0.9)
        bar.ax.ticklabel_format(scilimits=(-2, 2), useMathText=True)
        bar.ax.yaxis.set_offset_position("left")
        image = show_map(
            right,
            true,
            SPIN_SCALE * len(gauges),
            f"${name.lstrip('+')}$" + ", times the model's signs" * bool(block.test.signs),
        )
        figure.colorbar(image, ax=right, ticks=range(-len(gauges), len(gauges) + 1, 2), shrink=0.9)
        left.set_ylabel(part.capitalize())
    head_typical(figure, block, maps=True)
    return Plot(figure, map_table(maps))
