"""Mele et al., Fig. 2: how unequal classes split the curve."""

import math
from collections.abc import Mapping
from itertools import cycle

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from isinglass.dos.sweeps.family import Family
from isinglass.dos.sweeps.tables import SweepKeys, gather, level_table
from isinglass.plots import curves as panels
from isinglass.plots.style import BLACK, BLUE, COLORS, GREY, MARKERS, PAGE, VERMILION, Plot, new_figure

_SAMPLES = 9
_SHARE_COLORS = mpl.colors.LinearSegmentedColormap.from_list(
    "share", ["#9BD4F5", BLUE, BLACK, VERMILION, "#F5C04E"]
)
_TITLE_KEYS = ("data", "patterns")


def imbalance(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    curves = gather(families, sweeps)
    curves["share"] = (curves["ones"] / curves["patterns"]).astype(float)
    others = panels.varying(curves, "ones")
    groups = [group for _, group in panels.grouped(curves, ["sweep", *others])]
    keys = dict.fromkeys([*_TITLE_KEYS, *others])
    titled = [
        (panels.in_words(group.iloc[0], [key for key in keys if key != "classes"]), group) for group in groups
    ]

    figure = new_figure(PAGE, 7.2)
    parts = panels.lettered_parts(figure, [1.3, 3.5, 2.4])
    _draw_samples(parts[0].subplots(), groups[0])
    _draw_curves(parts[1], titled)
    _draw_peaks(parts[2].subplots(), titled)
    return Plot(figure, level_table(curves))


def _draw_samples(axes: Axes, curves: pd.DataFrame) -> None:
    """The first inputs of both classes, as squares."""
    curve = curves["result"].iloc[np.argmin(np.abs(curves["share"] - 0.5))]
    names = np.unique(curve.labels)
    side = math.isqrt(curve.inputs.shape[1] - 1) + 1
    sheet = np.full((2, side + 1, _SAMPLES, side + 1), np.nan)
    for row, name in enumerate(names):
        for column, pattern in enumerate(curve.inputs[curve.labels == name][:_SAMPLES]):
            square = np.pad(pattern.astype(float), (0, side**2 - len(pattern)), constant_values=np.nan)
            sheet[row, :side, column, :side] = square.reshape(side, side)
    axes.imshow(sheet.reshape(2 * (side + 1), -1), cmap="gray")
    axes.set_xticks([])
    axes.set_yticks([side / 2, 1.5 * side + 1], ["first class ($P_0$)", "second class ($P_1$)"])
    axes.tick_params(which="both", length=0)
    axes.set_frame_on(False)


def _draw_curves(part: SubFigure, titled: list[tuple[str, pd.DataFrame]]) -> None:
    grid = part.subplots(2, len(titled), squeeze=False, sharex=True)
    for (linear, log), (title, curves) in zip(grid.T, titled, strict=True):
        for share, draws in curves.groupby("share"):
            panels.draw_draws(linear, log, draws, _SHARE_COLORS(share))
        panels.finish_pair(linear, log)
        linear.set_title(title)
        log.set_xlabel(panels.ENERGY)
        if key := panels.unresolved_key(curves):
            log.legend(handles=key, loc="lower center")
    grid[0, 0].set_ylabel(panels.DENSITY)
    grid[1, 0].set_ylabel(panels.LOG_DENSITY)
    part.colorbar(
        mpl.cm.ScalarMappable(mpl.colors.Normalize(0, 1), _SHARE_COLORS),
        ax=grid,
        label="$P_1/P$",
        aspect=30,
        pad=0.02,
    )


def _draw_peaks(axes: Axes, titled: list[tuple[str, pd.DataFrame]]) -> None:
    axes.plot([0, 0.5], [0.5, 0], color=GREY, linestyle="--", linewidth=0.8, label="the minority's share")
    for (title, curves), color, marker in zip(titled, cycle(COLORS), cycle(MARKERS)):
        axes.errorbar(
            np.abs(0.5 - curves["share"]),
            curves["peak"] / curves["patterns"],
            panels.peak_errors(curves),
            fmt=marker,
            color=color,
            markerfacecolor="none",
            markersize=4.5,
            elinewidth=0.6,
            label=title,
        )
    axes.set(
        xlabel="imbalance $|0.5 - P_1/P|$", ylabel="low peak's $E/P$", xlim=(-0.02, 0.52), ylim=(-0.02, 0.54)
    )
    axes.set_box_aspect(0.6)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
