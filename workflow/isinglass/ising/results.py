"""What the sampler stores."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.lattice import Lattice, Spins
from isinglass.store.fields import Brief, stored

if TYPE_CHECKING:  # sampling does not wait for them to load
    import pandas as pd
    from matplotlib.axes import Axes

OWN_SAMPLER = "Swendsen-Wang"


@dataclass(frozen=True, repr=False)
class Snapshots(Brief):
    """Snapshots from one Markov chain."""

    spins: Spins = stored("Spins, ±1", "sample", "row", "column")
    energy: NDArray[np.int64] = stored("Total energy", "sample")
    magnetization: NDArray[np.float64] = stored("Magnetisation per site", "sample")


@dataclass(frozen=True, repr=False)
class ModelSigns(Brief):
    """What a model that is no ferromagnet has in place of +1, as its training samples show it."""

    sites: Spins = stored("The pattern in which it orders", "row", "column")
    bonds: Spins = stored(
        "The signs of its couplings; 0 where there is no bond", "direction", "row", "column"
    )


def measured(spins: Spins, lattice: Lattice, signs: ModelSigns | None = None) -> Snapshots:
    if signs is None:
        return Snapshots(spins, lattice.energy(spins), lattice.magnetization(spins))
    return Snapshots(spins, lattice.energy(spins, signs.bonds), lattice.magnetization(spins * signs.sites))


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
    signs: ModelSigns | None = stored(
        "Behind energy and magnetisation; absent for a ferromagnet", default=None
    )

    @property
    def size(self) -> int:
        return self.test.spins.shape[-1]

    @property
    def geometry(self) -> Lattice:
        return Lattice(self.lattice, self.size)

    @property
    def has_exact_solution(self) -> bool:
        return self.lattice == "square" and self.origin == OWN_SAMPLER

    @property
    def chains(self) -> dict[str, Snapshots]:
        return {"train": self.train, "test": self.test}

    def to_frame(self) -> pd.DataFrame:
        """The total energy and the magnetisation per site of each snapshot."""
        import pandas as pd

        parts = [
            pd.DataFrame({"chain": name, "energy": chain.energy, "magnetization": chain.magnetization})
            for name, chain in self.chains.items()
        ]
        setting = {"lattice": self.lattice, "size": self.size, "beta": self.beta, "origin": self.origin}
        return pd.concat(parts, ignore_index=True).assign(**setting)

    def plot(self, ax: Axes | None = None) -> Axes:
        """A histogram of each chain's energies, with their mean and its error."""
        from isinglass.plots.trials import draw_energies

        return draw_energies(self, ax)
