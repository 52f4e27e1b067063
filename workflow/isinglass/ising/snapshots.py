"""Snapshots from somebody else's Markov chains, as training and test samples."""

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.autocorrelation import autocorrelation_time
from isinglass.ising.couplings import model_signs
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples, measured

_TEST_SHARE = 1 / 6  # as in Morishita & Todo
_FEWEST_IN_EACH_SET = 2
# An exponential correlation falls to 0.2% over this many autocorrelation times.
_TIMES_IN_GAP = 6
_SITES_WATCHED = 64


def split_snapshots(
    spins: Spins, betas: NDArray[np.floating], lattice: str, origin: str
) -> list[IsingSamples]:
    """The samples of each temperature, from the hottest on. Its rows count as a chain, in the order given."""
    geometry, classes = Lattice.of(spins, lattice), np.unique(betas).tolist()
    chains = [_split_chain(spins[betas == beta], beta, geometry) for beta in classes]
    signs = model_signs([train for _, train, _ in chains], geometry)
    return [
        IsingSamples(
            beta,
            time,
            measured(train, geometry, signs),
            measured(test, geometry, signs),
            lattice,
            origin,
            signs,
        )
        for beta, (time, train, test) in zip(classes, chains, strict=True)
    ]


def _split_chain(spins: Spins, beta: float, geometry: Lattice) -> tuple[float, Spins, Spins]:
    """The autocorrelation time, and the rows for training and, after those that it could remember, for testing."""
    # A network can recognise a configuration for longer than its energy stays the same.
    watched = spins.reshape(len(spins), -1)[:, :: max(1, geometry.sites // _SITES_WATCHED)]
    time = max(autocorrelation_time(geometry.energy(spins)), autocorrelation_time(watched), 0.5)
    tested = max(_FEWEST_IN_EACH_SET, round(_TEST_SHARE * len(spins)))
    gap = round(_TIMES_IN_GAP * (time - 0.5))
    if (trained := len(spins) - tested - gap) < _FEWEST_IN_EACH_SET:
        raise ValueError(
            f"too few independent samples at β = {beta:g}: there are {len(spins)}, "
            f"with an autocorrelation time of {time:.1f}; sample for longer"
        )
    return time, spins[:trained], spins[-tested:]
