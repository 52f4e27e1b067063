"""The one look of all figures, and how they are written to disk."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.transforms import Bbox

from isinglass.store.files import PathLike, atomic_write

# Widths of one and of two journal columns, in inches.
COLUMN, PAGE = 3.4, 7.0

# Okabe & Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, ORANGE, SKY, BLACK = "#0072B2", "#D55E00", "#E69F00", "#56B4E9", "#000000"
_PALETTE = (BLUE, VERMILION, "#009E73", "#CC79A7", ORANGE, SKY, BLACK)
GREY = "#777777"
# Data take their colours from Matplotlib's cycle: that palette, unless a style or a notebook has another.
COLORS = tuple(f"C{position}" for position in range(len(_PALETTE)))
FIRST, SECOND, THIRD, FOURTH = COLORS[:4]
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
DIVERGING = "RdBu_r"

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": "medium",
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=_PALETTE),
    "xtick.direction": "in",
    "ytick.direction": "in",
    "xtick.top": True,
    "ytick.right": True,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "errorbar.capsize": 1.5,
    "legend.frameon": False,
    "image.interpolation": "none",
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "isinglass",  # element ids are otherwise random
}
_SMALL_PRINT = ("legend.fontsize", "xtick.labelsize", "ytick.labelsize")
_LAYOUT_DIGITS = 5
# Without a date, the same data gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


@dataclass(frozen=True)
class Plot:
    """A figure and a tidy table of the numbers in it."""

    figure: Figure
    table: pd.DataFrame


@contextmanager
def house_style(style: str | None = None) -> Iterator[None]:
    """Figures drawn and saved in here owe nothing to the user's matplotlibrc, which applies again afterwards.

    `style` is a Matplotlib style's name or file, laid over ours.
    """
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        mpl.style.use(style or {})
        small_print = dict.fromkeys(_SMALL_PRINT, 7 / 8 * mpl.rcParams["font.size"])
        mpl.style.use([small_print, style or {}])  # it follows the style's size, unless the style sets it too
        # LaTeX would read a label's % and a user's words as commands, and a text font may lack β or −.
        mpl.rcParams.update(
            {"text.usetex": False, "font.family": [*mpl.rcParams["font.family"], "DejaVu Sans"]}
        )
        yield


def ink() -> Any:
    """The colour of guides and of theory: that of the text, so that they show on a notebook's dark theme."""
    return mpl.rcParams["text.color"]


def new_figure(width: float, height: float) -> Figure:
    """An empty figure, sized in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def axes_or_new(axes: Axes | None) -> Axes:
    """The caller's axes, or those of a new figure that a notebook will show."""
    if axes is not None:
        return axes
    from matplotlib import pyplot  # it starts a backend, which the workflow's jobs do without

    return pyplot.subplots(layout="constrained")[1]


def ordered_colors(count: int) -> list[Any]:
    """Colours for the values of a swept parameter, from dark to light."""
    return list(mpl.colormaps["viridis"](np.linspace(0.0, 0.88, count)))


def letter_panels(panels: Iterable[Axes]) -> None:
    """Put (a), (b), ... above the panels' left corners."""
    for letter, axes in zip("abcdefghijklmnopqrstuvwxyz", panels, strict=False):
        axes.set_title(f"({letter})", loc="left", fontweight="bold")


def literal(text: str) -> str:
    """A user's text as a label: never mathematics, and never hidden from a legend by a leading underscore."""
    return text.replace("$", r"\$").replace("_", "\u200b_", 1 if text.startswith("_") else 0)


def save_figure(figure: Figure, paths: Iterable[PathLike]) -> None:
    """Write the figure in the format of each path's suffix."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # one layout serves all formats
    # The layout solver's last bits depend on addresses in memory, and would reach the files' bytes.
    for part in figure.findobj(SubFigure):
        part.bbox_relative.set_points(part.bbox_relative.get_points().round(_LAYOUT_DIGITS))
    for axes in figure.axes:
        axes.set_position(Bbox(axes.get_position(original=True).get_points().round(_LAYOUT_DIGITS)))
    for path in paths:
        suffix = Path(path).suffix[1:]
        with atomic_write(path) as stream:
            figure.savefig(stream, format=suffix, metadata=_METADATA[suffix])
