"""What one density of states knows of its levels, against the energy."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from isinglass.dos.curve import DensityOfStates
from isinglass.estimates import Estimate
from isinglass.plots.style import axes_or_new

LABELS = {
    "ln_g": r"$\ln g(E)$",
    "ln_p": r"$\ln p = \ln\,(g/2^n)$",
    "test_error": "test error",
    "overlap": "overlap of two networks",
    "teacher_overlap": "overlap with the teacher",
}
UNRESOLVED: dict[str, Any] = {"linestyle": "none", "marker": "x", "markersize": 2.8, "markeredgewidth": 0.6}


def plot_levels(dos: DensityOfStates, axes: Axes | None, quantity: str, **line: Any) -> Axes:
    known = {"ln_g": Estimate(dos.ln_g, dos.error), "ln_p": Estimate(dos.ln_p, dos.error)} | dos.observables
    if quantity not in known:
        raise ValueError(f"this curve can plot {', '.join(known)}, but not {quantity!r}")
    axes = axes_or_new(axes)
    draw_levels(axes, dos.energy, known[quantity], dos, **line)
    axes.set(xlabel="energy $E$", ylabel=LABELS[quantity])
    return axes


def draw_levels(axes: Axes, x: np.ndarray, y: Estimate, dos: DensityOfStates, **line: Any) -> None:
    """A line with a band of two standard errors through the resolved levels, and crosses on the others."""
    trusted = dos.seen & dos.resolved & np.isfinite(y.error)
    solid, band = np.where(trusted, y.value, np.nan), 2 * np.where(trusted, y.error, np.nan)
    color, alpha = axes.plot(x, solid, **line)[0].get_color(), line.get("alpha", 1)
    axes.fill_between(x, solid - band, solid + band, color=color, alpha=0.3 * alpha, linewidth=0)
    padded = np.pad(trusted, 1)
    if (alone := trusted & ~padded[:-2] & ~padded[2:]).any():  # between empty levels, no line would show
        dots = {"color": color, "alpha": alpha, "markersize": 2.5, "elinewidth": 0.6, "capsize": 0}
        axes.errorbar(x[alone], solid[alone], band[alone], fmt=".", **dots)
    mark_unresolved(axes, x, y.value, dos.seen & ~trusted, color, alpha)


def mark_unresolved(
    axes: Axes, x: np.ndarray, y: np.ndarray, doubtful: np.ndarray, color: Any, alpha: Any
) -> None:
    if doubtful.any():
        axes.plot(x[doubtful], y[doubtful], color=color, alpha=alpha, gid="unresolved", **UNRESOLVED)
