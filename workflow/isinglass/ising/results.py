"""What the sampler stores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.lattice import Lattice, Spins
from isinglass.store.fields import Brief, stored

OWN_SAMPLER = "Swendsen-Wang"


@dataclass(frozen=True, repr=False)
class Snapshots(Brief):
    """Snapshots from one Markov chain."""

    spins: Spins = stored("Spins, ±1", "sample", "row", "column")
    energy: NDArray[np.int64] = stored("Total energy of the ferromagnet", "sample")
    magnetization: NDArray[np.float64] = stored("Magnetisation per site", "sample")


def measured(spins: Spins, lattice: Lattice) -> Snapshots:
    return Snapshots(spins, lattice.energy(spins), lattice.magnetization(spins))


@dataclass(frozen=True, repr=False)
class IsingSamples(Brief):
    """Samples of the Ising model at one temperature."""

    beta: float = stored("Inverse temperature")
    autocorrelation_time: float = stored(
        "Integrated autocorrelation time of the energy in sweeps, or of a user's snapshots in rows; 1/2 if none"
    )
    train: Snapshots = stored("The training chain")
    test: Snapshots = stored("The independent test chain")
    lattice: str = stored("square, triangular, honeycomb or cubic", default="square")
    origin: str = stored("Where the samples came from", default=OWN_SAMPLER)

    @property
    def size(self) -> int:
        return self.test.spins.shape[-1]

    @property
    def geometry(self) -> Lattice:
        return Lattice(self.lattice, self.size)

    @property
    def has_exact_solution(self) -> bool:
        return self.lattice == "square" and self.origin == OWN_SAMPLER
