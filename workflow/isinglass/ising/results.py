"""What the sampler stores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.lattice import Spins
from isinglass.store.fields import stored


@dataclass(frozen=True)
class Snapshots:
    """Snapshots from one Markov chain."""

    spins: Spins = stored("Spins, ±1", "sample", "row", "column")
    energy: NDArray[np.int64] = stored("Total energy", "sample")
    magnetization: NDArray[np.float64] = stored("Magnetisation per site", "sample")


@dataclass(frozen=True)
class IsingSamples:
    """Swendsen-Wang samples of the Ising ferromagnet at one temperature."""

    beta: float = stored("Inverse temperature")
    autocorrelation_time: float = stored(
        "Integrated autocorrelation time of the energy in sweeps; 1/2 if none"
    )
    train: Snapshots = stored("The training chain")
    test: Snapshots = stored("The independent test chain")

    @property
    def size(self) -> int:
        return self.test.spins.shape[-1]
