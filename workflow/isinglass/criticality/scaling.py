"""Finite-size scaling: a curve f((T − T_c) L^(1/ν)) crosses any level at T_c + a L^(−1/ν), with a slope ∝ L^(1/ν).

Reweighting joins a scan's temperatures into one smooth curve.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from isinglass.criticality.results import CriticalPoint, Crossings, Floats, ScanOutputs
from isinglass.estimates import Estimate
from isinglass.ising.reweighting import Histograms

LEVEL = 0.5
# Where scaling holds, these lead to the same point. How far they do not is part of the error.
_OTHER_LEVELS = (0.4, 0.6)
_MOST_GROUPS = 16
_FEWEST_SIZES = 3  # in a fit, unless there are no more to begin with

_METHODS = ("ferro", "gauge", "binder")


class _Curve(NamedTuple):
    measured: Floats  # at the scan's own temperatures
    at: Callable[[float], float]


def critical_point_from(scans: Sequence[ScanOutputs]) -> CriticalPoint:
    replicas = list(map(_jackknife, scans))
    return CriticalPoint(
        scans[0].lattice,
        np.array([scan.size for scan in scans]),
        np.array([scan.temperature for scan in scans]),
        **{name: _crossings(scans, [[one[name] for one in each] for each in replicas]) for name in _METHODS},
        seed=scans[0].seed,
    )


def _jackknife(scan: ScanOutputs) -> list[dict[str, _Curve]]:
    """The whole curves, then those without one group of trials and one stretch of each chain."""
    trials, _, samples = scan.output["ferro"].shape
    groups = min(trials, _MOST_GROUPS)
    of_trial, of_sample = (np.arange(count) * groups // count for count in (trials, samples))
    return [_curves(scan, of_trial != group, of_sample != group) for group in range(-1, groups)]


def _curves(scan: ScanOutputs, trials: np.ndarray, samples: np.ndarray) -> dict[str, _Curve]:
    histograms = Histograms(1 / scan.temperature, scan.energy[:, samples])

    def mean_of(values: Floats) -> _Curve:
        by_level = histograms.by_level(values[:, samples])
        return _Curve(
            values[:, samples].mean(axis=1), lambda temperature: histograms.mean(by_level, 1 / temperature)
        )

    second, fourth = mean_of(scan.magnetization**2), mean_of(scan.magnetization**4)
    return {
        name: mean_of(output[trials].mean(axis=0, dtype=float)) for name, output in scan.output.items()
    } | {
        "binder": _Curve(
            _binder(second.measured, fourth.measured),
            lambda temperature: _binder(second.at(temperature), fourth.at(temperature)),
        )
    }


def _binder(second: Any, fourth: Any) -> Any:
    """U = 1 − ⟨m⁴⟩ / 3⟨m²⟩²"""
    return 1 - fourth / (3 * second**2)


def _estimate(replicas: Floats) -> Estimate:
    """From (size, replica, ...), where the first replica is the whole."""
    return Estimate(replicas[:, 0], replicas[:, 1:].std(axis=1) * np.sqrt(replicas.shape[1] - 2))


def _cross(curve: _Curve, level: float, scan: ScanOutputs) -> tuple[float, float]:
    """Where, and how steeply, the curve falls through the level."""
    cold, hot = scan.temperature[[0, -1]]
    if not curve.at(cold) > level > curve.at(hot):
        raise ValueError(
            f"at L = {scan.size} there is no transition between T = {cold:g} and {hot:g}; "
            "choose `cold` and `hot` on either side of it"
        )
    crossing = brentq(lambda temperature: curve.at(temperature) - level, cold, hot)
    step = 1e-6 * crossing
    return crossing, (curve.at(crossing - step) - curve.at(crossing + step)) / (2 * step)


def _crossings(scans: Sequence[ScanOutputs], replicas: list[list[_Curve]]) -> Crossings:
    def crossings_of(level: float) -> tuple[Estimate, Estimate]:
        pairs = zip(scans, replicas, strict=True)
        found = np.array([[_cross(one, level, scan) for one in each] for scan, each in pairs])
        return _estimate(found[..., 0]), _estimate(found[..., 1])

    sizes, (crossing, slope) = np.array([scan.size for scan in scans], float), crossings_of(LEVEL)
    tc, nu = extrapolate(sizes, crossing, slope, [crossings_of(level) for level in _OTHER_LEVELS])
    curves = _estimate(np.array([[one.measured for one in each] for each in replicas]))
    return Crossings(LEVEL, curves, crossing, slope, tc, nu)


def extrapolate(
    sizes: Floats,
    crossing: Estimate,
    slope: Estimate,
    at_other_levels: Sequence[tuple[Estimate, Estimate]] = (),
) -> tuple[Estimate, Estimate]:
    """T_c and ν. Each error includes the furthest that the result moves under another choice of fit."""
    fits = [
        _fit(sizes[first:], where[first:], steepness[first:])
        for where, steepness in [(crossing, slope), *at_other_levels]
        for first in range(max(2, len(sizes) - _FEWEST_SIZES + 1))
    ]
    tc, nu = (
        Estimate(
            chosen.value,
            float(np.hypot(chosen.error, max(abs(other.value - chosen.value) for other in choices))),
        )
        for chosen, choices in zip(fits[0], zip(*fits, strict=True), strict=True)
    )
    return tc, nu


def _fit(sizes: Floats, crossing: Estimate, slope: Estimate) -> tuple[Estimate, Estimate]:
    power, _ = _line(np.log(sizes), Estimate(np.log(slope.value), slope.error / slope.value))
    tc, shifted = (_line(sizes**-each, crossing)[1] for each in (power.value, power.value + power.error))
    return (
        Estimate(tc.value, float(np.hypot(tc.error, shifted.value - tc.value))),
        Estimate(1 / power.value, power.error / power.value**2),
    )


def _line(x: Floats, y: Estimate) -> tuple[Estimate, Estimate]:
    """Slope and intercept. Their errors grow if the points scatter by more than their own."""
    line, covariance = np.polyfit(x, y.value, 1, w=1 / y.error, cov="unscaled")
    misfit = np.sum(((np.polyval(line, x) - y.value) / y.error) ** 2) / max(1, len(x) - 2)
    errors = np.sqrt(np.diag(covariance) * max(1, misfit))
    return Estimate(float(line[0]), float(errors[0])), Estimate(float(line[1]), float(errors[1]))
