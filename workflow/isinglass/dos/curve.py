"""The result of sampling or enumeration: one density of states."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isinglass.store.fields import stored

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class DensityOfStates:
    """The number g(E) of configurations at each energy, with its error."""

    energy: Counts = stored("Energy of each level; for a network, the misclassified patterns", "level")
    ln_g: Floats = stored("ln g(E), where g sums to 2^weights; -inf for a level never seen", "level")
    error: Floats = stored("Standard error of ln_g; inf where there is no estimate of it", "level")
    resolved: Flags = stored("Whether the level was sampled well enough to trust its error", "level")
    converged: bool = stored("Whether every level seen is resolved and the RMS error is within tolerance")
    moves: int = stored("Moves proposed by all walkers together, or configurations enumerated")
    weights: int = stored("Number of ±1 variables")
    method: str = stored("multicanonical, classic or exact")

    @property
    def ln_p(self) -> Floats:
        """ln of the fraction of all configurations at each level."""
        return self.ln_g - self.weights * np.log(2)

    @property
    def seen(self) -> Flags:
        return np.isfinite(self.ln_g)

    @property
    def rms_error(self) -> float:
        return float(np.sqrt(np.mean(self.error[self.seen] ** 2)))

    @property
    def lowest_energy(self) -> int:
        return int(self.energy[self.seen][0])


def exact_curve(energy: Counts, ln_g: Floats, weights: int, moves: int) -> DensityOfStates:
    """A curve with no error, whose empty levels are proven empty."""
    return DensityOfStates(
        energy=energy,
        ln_g=ln_g,
        error=np.zeros(len(energy)),
        resolved=np.ones(len(energy), dtype=bool),
        converged=True,
        moves=moves,
        weights=weights,
        method="exact",
    )
