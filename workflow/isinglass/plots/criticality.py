"""Curves against temperature for several sizes, their collapse, and their finite-size scaling."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, ScalarFormatter

from isinglass.criticality.results import CriticalPoint
from isinglass.plots.style import FIRST, GREY, MARKERS, SECOND, THIRD, axes_or_new, ordered_colors

TITLES = {"ferro": "ferromagnet", "gauge": "hidden gauge", "binder": "Binder cumulant"}
_OUTPUT = "Output, P(cold)"
_QUANTITIES = {"ferro": _OUTPUT, "gauge": _OUTPUT, "binder": "Binder cumulant $U$"}
_STYLES: dict[str, dict[str, Any]] = {
    "ferro": {"color": FIRST, "marker": "o"},
    "gauge": {"color": SECOND, "marker": "x"},
    "binder": {"color": THIRD, "marker": "s", "markerfacecolor": "none"},
}
# All panels reach this many of the widest network curve's widths, 1/slope, to either side of its crossing.
_WIDTHS_SHOWN = 1.3


def _draw_sizes(axes: Axes, point: CriticalPoint, method: str, x: np.ndarray, line: str) -> None:
    if method not in TITLES:
        raise ValueError(f"method must be one of {', '.join(TITLES)}, not {method!r}")
    found = point.methods[method]
    for row, (size, color) in enumerate(zip(point.sizes, ordered_colors(len(point.sizes)), strict=True)):
        marker = MARKERS[row % len(MARKERS)]
        value, error = found.curves[row]
        axes.errorbar(
            x[row],
            value,
            error,
            fmt=marker + line,
            color=color,
            markersize=2.5,
            linewidth=0.7,
            capsize=0,
            label=f"$L={size}$",
        )
    axes.axhline(found.level, color=GREY, linewidth=0.5, linestyle=":")
    shown = point.ferro.crossing.value[0] + np.array([-1, 1]) * _WIDTHS_SHOWN / point.ferro.slope.value[0]
    axes.set(xlim=tuple(np.interp(shown, point.temperature[0], x[0])), ylabel=_QUANTITIES[method])


def draw_curves(point: CriticalPoint, method: str, axes: Axes | None = None) -> Axes:
    axes = axes_or_new(axes)
    _draw_sizes(axes, point, method, point.temperature, "-")
    axes.axvline(point.known["tc"], color=GREY, linewidth=0.8, linestyle="--", label="known $T_c$")
    axes.set_xlabel("Temperature $T$")
    axes.legend()
    return axes


def draw_collapse(point: CriticalPoint, method: str, axes: Axes) -> None:
    found = point.methods[method]
    scaled = (point.temperature - found.tc.value) * point.sizes[:, None] ** (1 / found.nu.value)
    _draw_sizes(axes, point, method, scaled, line="")
    axes.set_xlabel(r"$(T - T_c)\,L^{1/\nu}$")
    axes.text(0.05, 0.06, f"$T_c$ = {found.tc}\n$\\nu$ = {found.nu}", transform=axes.transAxes)


def draw_crossings(point: CriticalPoint, axes: Axes) -> None:
    """Each line is the fit T_c + a L^(−1/ν), and its end at 1/L = 0 has the error of T_c."""
    inverse = np.linspace(0, 1.05 / point.sizes[0], 100)
    for shift, (method, found) in enumerate(point.methods.items(), start=-1):
        style, power = _STYLES[method], 1 / found.nu.value
        weights, x = found.crossing.error**-2.0, point.sizes**-power
        amplitude = (weights * x) @ (found.crossing.value - found.tc.value) / (weights @ x**2)
        axes.errorbar(1 / point.sizes, *found.crossing, linestyle="none", label=TITLES[method], **style)
        axes.plot(inverse, found.tc.value + amplitude * inverse**power, color=style["color"], linewidth=0.7)
        axes.errorbar(0.015 * shift * inverse[-1], *found.tc, color=style["color"], linewidth=0.8)
    axes.axhline(point.known["tc"], color=GREY, linewidth=0.8, linestyle="--", label="known $T_c$")
    axes.set(xlabel="$1/L$", ylabel="Temperature of the crossing")
    axes.legend()


def draw_slopes(point: CriticalPoint, axes: Axes) -> None:
    for method, found in point.methods.items():
        style, growth = _STYLES[method], point.sizes ** (1 / found.nu.value)
        scale = np.average(
            np.log(found.slope.value / growth), weights=(found.slope.value / found.slope.error) ** 2
        )
        axes.errorbar(point.sizes, *found.slope, linestyle="none", label=TITLES[method], **style)
        axes.plot(point.sizes, np.exp(scale) * growth, color=style["color"], linewidth=0.7)
    axes.set(xscale="log", yscale="log", xlabel="$L$", ylabel=r"Slope at the crossing, $\propto L^{1/\nu}$")
    axes.set_xticks(point.sizes[:: -(-len(point.sizes) // 8)])
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    axes.legend()
