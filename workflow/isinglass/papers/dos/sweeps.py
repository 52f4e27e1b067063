"""Sweeps over the structure of the data: panels of curves, and below them where their peaks lie."""

import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from isinglass.dos.sweeps.family import Family
from isinglass.dos.sweeps.tables import SweepKeys, gather, level_table
from isinglass.plots import curves as panels
from isinglass.plots.style import BLACK, COLORS, GREY, MARKERS, PAGE, Plot, new_figure, ordered_colors

_MOST_COLUMNS = 5
_AXIS_NAMES = {
    "separation": "separation $m$",
    "angle": r"angle $\theta$ between the means (degrees)",
    "flipped": "flipped labels $f$",
    "ones": "class size $P_1$",
}


def separation(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    return _sweep(gather(families, sweeps), color="separation", x="separation", series="ones")


def angle(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    return _sweep(gather(families, sweeps), color="ones", x="angle", series="ones")


def mislabelling(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    return _sweep(gather(families, sweeps), color="flipped", x="flipped", series="separation")


def clones(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    return _sweep(gather(families, sweeps), color="ones", x="ones", series="separation")


def _sweep(curves: pd.DataFrame, color: str, x: str, series: str) -> Plot:
    """`color` varies within a panel. The peaks are set against `x`, a line for each value of `series`."""
    curves["peak_fraction"] = curves["peak"] / curves["patterns"]
    keys = panels.varying(curves, color)
    tiles = list(panels.grouped(curves.sort_values(keys, key=_in_order, kind="stable"), keys))
    rows = math.ceil(len(tiles) / _MOST_COLUMNS)
    heights = [0.5 + rows * (3.0 if rows == 1 else 2.5), 2.2]
    figure = new_figure(PAGE, sum(heights))
    above, below = panels.lettered_parts(figure, heights)
    _draw_tiles(above, curves, tiles, rows, color)
    _draw_peaks(below, curves, x, series)
    return Plot(figure, level_table(curves))


def _in_order(column: pd.Series) -> np.ndarray:
    """Sort a parameter's values as the config lists them."""
    return pd.factorize(column)[0] if column.name != "separation" else column.to_numpy()


def _draw_tiles(
    part: SubFigure, curves: pd.DataFrame, tiles: list[tuple[str, pd.DataFrame]], rows: int, color: str
) -> None:
    labels = [label for label, _ in panels.grouped(curves, [color])]
    colors = dict(zip(labels, ordered_colors(len(labels)), strict=True))
    columns = math.ceil(len(tiles) / rows)
    grid = part.subplots(2 * rows, columns, squeeze=False)
    places = [grid[2 * row : 2 * row + 2, column] for row in range(rows) for column in range(columns)]
    # Spare places open the last row, which puts clones of equal separation under one another.
    spare = slice((rows - 1) * columns, (rows - 1) * columns + len(places) - len(tiles))
    for axes in np.ravel(places[spare]):
        axes.remove()
    del places[spare]
    for (linear, log), (title, tile) in zip(places, tiles, strict=True):
        for label, draws in panels.grouped(tile, [color]):
            panels.draw_draws(linear, log, draws, colors[label])
        linear.set_title(title)
        linear.tick_params(labelbottom=False)
        log.set_xlabel(panels.ENERGY, labelpad=1)
    for number, (linear, log) in enumerate(places):
        panels.finish_pair(linear, log)
        if number % columns == 0 and number <= spare.start:
            linear.set_ylabel(panels.DENSITY)
            log.set_ylabel(panels.LOG_DENSITY)
    panels.color_legend(part, colors, curves)
    part.align_ylabels()


def _draw_peaks(part: SubFigure, curves: pd.DataFrame, x: str, series: str) -> None:
    groups = list(panels.grouped(curves, panels.varying(curves, x, series)))
    row = part.subplots(1, len(groups), squeeze=False, sharey=True)[0]
    for axes, (title, group) in zip(row, groups, strict=True):
        for (label, line), color, marker in zip(
            panels.grouped(group, [series]), cycle(COLORS), cycle(MARKERS)
        ):
            _draw_line(axes, line, x, fmt=f"{marker}-", color=color, label=label)
        _draw_guide(axes, group, x)
        axes.set(title=title, xlabel=_AXIS_NAMES[x], ylim=(-0.03, 0.55))
        if len(groups) == 1:
            axes.set_box_aspect(0.55)
    row[0].set_ylabel("low peak's $E/P$")
    named = {line.get_label(): line for axes in row for line in axes.get_legend_handles_labels()[0]}
    row[-1].legend(handles=list(named.values()), loc="center left", bbox_to_anchor=(1, 0.5))


def _draw_line(axes: Axes, curves: pd.DataFrame, x: str, fmt: str, color: str, label: str) -> None:
    points = panels.over_draws(curves, x, "peak_fraction")
    single = len(points) == len(curves)
    errors = panels.peak_errors(curves.sort_values(x)) if single else points["sem"]
    axes.errorbar(
        points[x],
        points["mean"],
        errors,
        fmt=fmt,
        color=color if label else BLACK,
        markerfacecolor="none",
        linewidth=0.8,
        elinewidth=0.6,
        label=label,
    )


def _draw_guide(axes: Axes, curves: pd.DataFrame, x: str) -> None:
    """The peak's place if the commonest networks erred just on the minority, or on the flipped labels."""
    if x in ("ones", "flipped") and curves["patterns"].nunique() == 1 and curves[x].notna().all():
        patterns = curves["patterns"].iloc[0]
        counts = np.arange(curves[x].min(), curves[x].max() + 1)
        name = "minority's share" if x == "ones" else "$f/P$"
        guide = np.minimum(counts, patterns - counts) / patterns
        axes.plot(counts, guide, color=GREY, linewidth=5, alpha=0.25, zorder=0, label=name)
