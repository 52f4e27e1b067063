"""The outcome of the gauge test for one network."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isinglass.estimates import Estimate, as_columns
from isinglass.gauge import statistics
from isinglass.gauge.results import FOUND, PARTLY_FOUND, Probes, Scores
from isinglass.ising.exact import bayes_accuracy
from isinglass.store.fields import stored

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ESTIMATES = ("accuracy_ferro", "accuracy_gauge", "drop", "perfect_fraction", "bonds_found")


@dataclass(frozen=True, repr=False)
class GaugeTest:
    """Whether a network finds a random gauge, with the trials that show it."""

    network: str = stored("The network's name")
    weights: int = stored("Its number of weights")
    verdict: str = stored("found, partly found, not found or learned nothing")
    accuracy_ferro: Estimate = stored("Mean test accuracy without a gauge")
    accuracy_gauge: Estimate = stored("Mean test accuracy under a random gauge")
    drop: Estimate = stored("The first less the second")
    perfect_fraction: Estimate = stored("Trials whose weights give the whole gauge; NaN for a user's network")
    bonds_found: Estimate = stored("Mean share of the bonds whose sign the probe reads right")
    ferro: Scores = stored("The trials without a gauge")
    gauge: Scores = stored("The trials under a gauge")
    probes: Probes = stored("The probe's reading of those")

    @property
    def diverged(self) -> int:
        return sum(int(np.sum(~np.isfinite(scores.final_loss))) for scores in (self.ferro, self.gauge))

    @property
    def remarks(self) -> list[str]:
        """What the numbers alone would not tell."""
        remarks = [f"{self.diverged:,} trainings diverged"] if self.diverged else []
        if not self.probes.truth.any():
            remarks.append("no bonds to find: each mean neighbour product is lost in its noise")
        elif np.isnan(self.bonds_found.value):
            remarks.append("no gradient with respect to the spins, so the probe has no score")
        elif (diagonals := self.probes.diagonals_found or 0) >= FOUND:
            remarks.append(f"it keeps the gauge across diagonals: {diagonals:.0%} of those pairs are right")
        return remarks

    def __repr__(self) -> str:
        test, trials = self.gauge.test, len(self.gauge.trial)
        lines = [
            f"Gauge test of {self.network}: {self.verdict}",
            f"bonds found: {self.bonds_found} in {trials:,} trial{'s' * (trials > 1)}; a guess finds 0.5",
            f"accuracy: {self.accuracy_ferro} without a gauge, {self.accuracy_gauge} with one, "
            f"drop {self.drop}; chance is {test.chance:.3f}",
            f"samples: {test.origin}; {test.lattice} lattice, L = {self.gauge.size}, "
            f"{len(test.betas)} temperatures; autocorrelation time up to {self._autocorrelation_time:.1f}",
            *self.remarks,
        ]
        return "\n  ".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """One row, as in results/gauge/gauge_test.csv."""
        row = {
            "network": self.network,
            "weights": self.weights,
            "trials": len(self.gauge.trial),
            "diverged": self.diverged,
            **as_columns({name: getattr(self, name) for name in _ESTIMATES}),
            "verdict": self.verdict,
            "remark": "; ".join(self.remarks),
            "bayes_accuracy": exact_bound(self.gauge),
            "chance": self.gauge.test.chance,
            **self.gauge.setting,
            "autocorrelation_time": self._autocorrelation_time,
        }
        return pd.DataFrame([row])

    def plot(self, ax: Axes | None = None) -> Axes:
        """The two accuracies and the bonds found, as bars with their errors."""
        from isinglass.plots.verdict import draw_test

        return draw_test(self, ax)

    @property
    def _autocorrelation_time(self) -> float:
        times = self.gauge.test.autocorrelation_time
        return np.nan if times is None else float(times.max())


def exact_bound(scores: Scores) -> float:
    """The best accuracy that any classifier can have, or NaN where that is not known."""
    return bayes_accuracy(scores.size, scores.test.betas.tolist()) if scores.test.has_exact_bound else np.nan


def _verdict(ferro: Scores, probes: Probes) -> str:
    if not statistics.has_learned(ferro):
        return "learned nothing"
    median = np.median(probes.bonds_found)
    return "found" if median >= FOUND else "partly found" if median >= PARTLY_FOUND else "not found"


def judge(network: str, weights: int, ferro: Scores, gauge: Scores, probes: Probes) -> GaugeTest:
    return GaugeTest(
        network=network,
        weights=weights,
        verdict=_verdict(ferro, probes),
        accuracy_ferro=statistics.accuracy(ferro),
        accuracy_gauge=statistics.accuracy(gauge),
        drop=statistics.accuracy_drop(ferro, gauge),
        perfect_fraction=statistics.perfect_fraction(gauge),
        bonds_found=statistics.mean(probes.bonds_found, gauge.groups),
        ferro=ferro,
        gauge=gauge,
        probes=probes,
    )
