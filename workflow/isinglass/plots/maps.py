"""Arrays on the lattice as red and blue images, and their numbers as tidy rows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from isinglass.plots.style import DIVERGING

# Spins of ±1 drawn on this scale avoid the colour map's darkest ends, which look alike.
SPIN_SCALE = 1.4


def _sheet(values: np.ndarray) -> np.ndarray:
    """Of the cubic lattice, a map shows the first layer."""
    return values[0] if values.ndim == 3 else values


def show_map(axes: Axes, values: np.ndarray, scale: float, title: str = "") -> AxesImage:
    """Positive is red, negative blue and zero white; `scale` is the value of full colour."""
    axes.set(xticks=[], yticks=[], title=title)
    return axes.imshow(_sheet(values), cmap=DIVERGING, vmin=-scale, vmax=scale)


def full_scale(values: np.ndarray) -> float:
    """The largest magnitude, or 1 for weights that died or diverged."""
    return float(np.nan_to_num(np.abs(values)).max()) or 1.0


def map_table(maps: Mapping[str, np.ndarray]) -> pd.DataFrame:
    tables = []
    for name, values in zip(maps, map(_sheet, maps.values()), strict=True):
        row, column = np.indices(values.shape).reshape(2, -1)
        tables.append(pd.DataFrame({"map": name, "row": row, "column": column, "value": values.ravel()}))
    return pd.concat(tables)
