"""What the density-of-states figures share: a curve's two panels, and words for its parameters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.sweeps.family import Family
from isinglass.dos.sweeps.tables import gather
from isinglass.estimates import Estimate
from isinglass.plots.levels import LABELS, UNRESOLVED, draw_levels, mark_unresolved
from isinglass.plots.style import axes_or_new, ink, literal, ordered_colors

SYMBOLS = {
    "features": "$N$",
    "patterns": "$P$",
    "ones": "$P_1$",
    "hidden": "$N_h$",
    "separation": "$m$",
    "angle": r"$\theta$",
    "flipped": "$f$",
    "beta": r"$\beta$",
}
_WORDS: dict[str, dict[Any, str]] = {
    "data": {
        "mnist": "MNIST",
        "fashion_mnist": "Fashion-MNIST",
        "teacher": "teacher",
        "random": "random inputs",
        "gaussians": "two Gaussians",
        "ising": "Ising snapshots",
        "file": "",
    },
    "clone": {"real": "real", "gm": "GM", "iso": "2isoGM"},
    "hidden": {0: "perceptron"},
    "gauge": {False: "no gauge", True: "gauge"},
    "shuffle": {False: "first patterns", True: "random patterns"},
    "centre": {False: "as given", True: "centred"},
    "scale": {False: "unscaled", True: "standardised"},
}
_FAINT: dict[str, Any] = {"linewidth": 0.5, "alpha": 0.3}
_KEYS = ("data", "classes", "clone", *SYMBOLS, "gauge", "shuffle", "centre", "scale", "schedule")
ENERGY, DENSITY, LOG_DENSITY = "$E/P$", r"$P\,p(E)$", LABELS["ln_p"]


def varying(curves: pd.DataFrame, *excluded: str) -> list[str]:
    """The parameters that tell these curves apart. Equal shares of two classes need no mention."""
    if ((curves["ones"] == curves["patterns"] // 2) | curves["ones"].isna()).all():
        excluded += ("ones",)
    return [key for key in _KEYS if key not in excluded and curves[key].nunique() > 1]


def in_words(curve: pd.Series, keys: Iterable[str]) -> str:
    """Such as "GM, m = 1.5"."""
    parts = []
    for key in keys:
        value = curve[key]
        if pd.isna(value) or (key == "separation" and curve["clone"] == "real"):
            continue
        if value in _WORDS.get(key, ()):
            parts.append(_WORDS[key][value])
        elif key in SYMBOLS:
            parts.append(f"{SYMBOLS[key]} = {value:g}{'°' if key == 'angle' else ''}")
        elif key == "classes" and curve["class_count"] > 3:
            parts.append(f"{curve['class_count']} classes")
        else:
            parts.append(literal(f"classes {value:.40}" if key == "classes" else str(value)))
    return ", ".join(filter(None, parts))


def common_words(
    curves: pd.DataFrame, keys: Sequence[str] = ("data", "classes", "features", "patterns", "hidden")
) -> str:
    return in_words(curves.iloc[0], [key for key in keys if key not in varying(curves)])


def grouped(curves: pd.DataFrame, keys: Sequence[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The curves that agree in `keys`, in the config's order, with words for what they agree in."""
    groups = (
        (group for _, group in curves.groupby(list(keys), sort=False, dropna=False)) if keys else [curves]
    )
    return ((in_words(group.iloc[0], keys), group) for group in groups)


def lettered_parts(figure: Figure, heights: Sequence[float]) -> list[SubFigure]:
    """Parts (a), (b), ... from top to bottom, each to hold panels of its own."""
    parts = stacked_parts(figure, heights)
    for letter, part in zip("abc", parts, strict=False):
        part.text(0.005, 0.99, f"({letter})", va="top", fontweight="bold")
    return parts


def stacked_parts(figure: Figure, heights: Sequence[float]) -> list[SubFigure]:
    return list(figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0])


def draw_pair(linear: Axes, log: Axes, dos: DensityOfStates, color: Any, **line: Any) -> None:
    """The paper's linear density, and the logarithm that shows its tails."""
    patterns = dos.energy[-1]
    x, density = dos.energy / patterns, patterns * np.exp(dos.ln_p)
    linear.plot(x, np.where(dos.seen & ~dos.resolved, np.nan, density), color=color, **line)
    mark_unresolved(linear, x, density, dos.seen & ~dos.resolved, color, line.get("alpha"))
    draw_levels(log, x, Estimate(dos.ln_p, dos.error), dos, color=color, **line)


def draw_draws(linear: Axes, log: Axes, curves: pd.DataFrame, color: Any, label: str | None = None) -> None:
    """The first draw in full, and the others faintly behind it."""
    first, *others = curves["result"]
    draw_pair(linear, log, first.dos, color, label=label, zorder=3)
    for curve in others:
        draw_pair(linear, log, curve.dos, color, **_FAINT)


def finish_pair(linear: Axes, log: Axes) -> None:
    """Call once all curves are drawn, since it fixes the limits."""
    for axes in (linear, log):
        axes.set_xlim(-0.02, 1.02)
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    linear.set_ylim(bottom=0)


def draw_row(
    linear: Axes,
    log: Axes,
    curves: pd.DataFrame,
    colors: Sequence[Any] = (),
    draw: Callable[..., None] = draw_draws,
) -> None:
    """Two panels side by side, with the legend to their right."""
    groups = list(grouped(curves, varying(curves)))
    for (label, group), color in zip(groups, colors or ordered_colors(len(groups)), strict=False):
        draw(linear, log, group, color, label)
    finish_pair(linear, log)
    linear.set(xlabel=ENERGY, ylabel=DENSITY)
    log.set(xlabel=ENERGY, ylabel=LOG_DENSITY)
    if handles := log.get_legend_handles_labels()[0] + unresolved_key(curves):
        columns = 1 + (len(handles) - 1) // 10
        log.legend(
            handles=handles, loc="center left", bbox_to_anchor=(1, 0.5), ncols=columns, labelspacing=0.3
        )


def plot_family(family: Family, axes: Axes | None, quantity: str) -> Axes:
    axes, curves = axes_or_new(axes), gather({"": family}, {"": [("", name) for name in family.curves]})
    keys = varying(curves)
    groups = list(grouped(curves.sort_values([*keys, "draw"]), keys))
    for (label, group), color in zip(groups, ordered_colors(len(groups)), strict=True):
        first, *others = group["result"]
        first.plot(axes, quantity, color=color, label=label or common_words(curves), zorder=3)
        for curve in others:
            curve.plot(axes, quantity, color=color, **_FAINT)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="x-small", ncols=1 + len(groups) // 26)
    return axes


def draw_tails(axes: Axes, curves: pd.DataFrame) -> None:
    """The logarithm alone, of each parameter's first draw."""
    groups = list(grouped(curves, varying(curves)))
    for (label, group), color in zip(groups, ordered_colors(len(groups)), strict=True):
        dos = group["result"].iloc[0].dos
        draw_levels(
            axes, dos.energy / dos.energy[-1], Estimate(dos.ln_p, dos.error), dos, color=color, label=label
        )
    axes.set(xlabel=ENERGY, ylabel=LOG_DENSITY)
    if handles := axes.get_legend_handles_labels()[0] + unresolved_key(curves):
        axes.legend(handles=handles, loc="lower center", labelspacing=0.25)


def unresolved_key(curves: pd.DataFrame) -> list[Line2D]:
    """A legend's entry for the crosses, if there are any."""
    return (
        [Line2D([], [], color=ink(), label="unresolved", **UNRESOLVED)]
        if curves["levels_unresolved"].any()
        else []
    )


def color_legend(figure: Figure | SubFigure, colors: dict[str, Any], curves: pd.DataFrame) -> None:
    handles = [Line2D([], [], color=color, label=label) for label, color in colors.items()]
    handles += unresolved_key(curves)
    spacing: dict[str, Any] = {"columnspacing": 1.0, "handlelength": 1.2, "handletextpad": 0.5}
    figure.legend(handles=handles, loc="outside upper center", ncols=min(len(handles), 8), **spacing)


def over_draws(curves: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """For each x, the mean of y over the draws and its standard error (0 for a single draw)."""
    return curves.groupby(x)[y].agg(["mean", "sem"]).fillna(0).reset_index().astype(float)


def peak_errors(curves: pd.DataFrame) -> np.ndarray:
    """Down and up to the levels that are as populated as the peak within the errors, as fractions of P."""
    spans = [curves["peak"] - curves["peak_low"], curves["peak_high"] - curves["peak"]]
    return np.array(spans, dtype=float) / curves["patterns"].to_numpy()
