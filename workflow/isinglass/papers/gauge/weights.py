"""Figs. 5, 7, 9 and 11: trained weights as maps, beside the gauge that they encode."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from isinglass.gauge.comparison import correlations
from isinglass.gauge.reconstruction import hidden_maps
from isinglass.gauge.results import TrainedBlock
from isinglass.gauge.scoring import filter_maps
from isinglass.papers.gauge.typical import head_typical, typical_trial
from isinglass.plots.maps import SPIN_SCALE, full_scale, map_table, show_map
from isinglass.plots.style import BLACK, PAGE, Plot, new_figure

_PER_ROW, _DETAIL, _FILTERS_SHOWN = 4, 6, 4


def dense_weights(block: TrainedBlock) -> Plot:
    position = typical_trial(block)
    weights = hidden_maps(block.weights["hidden.kernel"][position], block.geometry)[:, 0]
    gauge = block.gauges[position, 0]
    maps = {f"W_{unit}": values for unit, values in enumerate(weights, start=1)}
    count = len(weights) + (not block.is_ferromagnet)
    rows, columns = -(-count // _PER_ROW), min(count, _PER_ROW)
    figure = new_figure(0.8 + 1.55 * columns, 0.4 + 1.75 * rows)
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for unit, (axes, values, r) in enumerate(
        zip(panels, weights, correlations(gauge, weights), strict=False), start=1
    ):
        title = f"$W_{{{unit}}}$" + ("" if block.is_ferromagnet else rf", $r = {r:.2f}$ with $\Gamma$")
        image = show_map(axes, values, full_scale(weights), title)
    if not block.is_ferromagnet:
        show_map(panels[count - 1], gauge, SPIN_SCALE, r"Gauge $\Gamma$ (red $+1$, blue $-1$)")
        maps["gauge"] = gauge
    for axes in panels[count:]:
        axes.set_axis_off()
    figure.colorbar(image, ax=panels, label="Weight", shrink=0.8, pad=0.015)
    head_typical(figure, block, maps=True)
    return Plot(figure, map_table(maps))


def _frame(axes: Axes, side: int) -> None:
    axes.add_patch(
        Rectangle(
            (-0.5, -0.5), side, side, fill=False, edgecolor=BLACK, linewidth=1.4, clip_on=False, zorder=5
        )
    )


def filters(block: TrainedBlock) -> Plot:
    """The filters that weigh most in the energy. Under a gauge, a corner of each map is enlarged."""
    position = typical_trial(block)
    kernel, maps = filter_maps(block, position)
    patches, gauge = kernel[:, :, 0].transpose(2, 0, 1), block.gauges[position, 0]
    importance = np.linalg.norm(patches, axis=(1, 2)) * np.linalg.norm(maps, axis=(1, 2))
    shown = np.sort(np.argsort(-importance, kind="stable")[:_FILTERS_SHOWN])
    gauged, side = not block.is_ferromagnet, min(_DETAIL, len(gauge) - 1)
    filter_scale, map_scale = full_scale(patches[shown]), full_scale(maps[shown])

    figure = new_figure(
        PAGE * (len(shown) + gauged + 0.6) / (_FILTERS_SHOWN + gauged + 0.6), 4.3 if gauged else 3.1
    )
    heights = [0.7] + [1] * (1 + gauged)
    panels = figure.subplots(len(heights), len(shown) + gauged, height_ratios=heights, squeeze=False)
    table: dict[str, np.ndarray] = {}
    for column, index in zip(panels.T, shown, strict=False):
        table |= {f"F^{index + 1}": patches[index], f"V^{index + 1}": maps[index]}
        filter_image = show_map(column[0], patches[index], filter_scale, f"$F^{{{index + 1}}}$")
        for (y, x), value in np.ndenumerate(patches[index]):
            color = "white" if abs(value) > 0.6 * filter_scale else BLACK
            column[0].text(
                x,
                y,
                f"${round(float(value), 3) + 0:.3f}$",
                ha="center",
                va="center",
                fontsize="small",
                color=color,
            )
        map_image = show_map(column[1], maps[index], map_scale, f"$V^{{{index + 1}}}$")
        if gauged:
            _frame(column[1], side)
            show_map(column[2], maps[index, :side, :side], map_scale, f"Frame of $V^{{{index + 1}}}$")
    if gauged:
        table["gauge"] = gauge
        panels[0, -1].set_axis_off()
        show_map(panels[1, -1], gauge, SPIN_SCALE, r"$\Gamma$ (red $+1$, blue $-1$)")
        # A filter at the frame's edge reaches one site further.
        _frame(panels[1, -1], side + 1)
        show_map(panels[2, -1], gauge[: side + 1, : side + 1], SPIN_SCALE, r"Frame of $\Gamma$")
    figure.colorbar(filter_image, ax=panels[0], label="$F^f$", pad=0.015, aspect=10)
    bar = figure.colorbar(map_image, ax=panels[1:], label="$V^f$", pad=0.015, aspect=14 * (1 + gauged))
    bar.ax.ticklabel_format(scilimits=(-2, 2), useMathText=True)
    bar.ax.yaxis.set_offset_position("left")
    head_typical(figure, block, maps=True)
    return Plot(figure, map_table(table))
