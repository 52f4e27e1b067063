"""Snapshots from somebody else's Markov chains, as training and test samples."""

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.autocorrelation import autocorrelation_time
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
    return [_split_chain(spins[betas == beta], float(beta), lattice, origin) for beta in np.unique(betas)]


def _split_chain(spins: Spins, beta: float, lattice: str, origin: str) -> IsingSamples:
    """The end of the chain is for testing. The rows that it could remember are not used for training."""
    geometry = Lattice.of(spins, lattice)
    # A network can recognise a configuration for longer than its energy stays the same.
    watched = spins.reshape(len(spins), -1)[:, :: max(1, geometry.sites // _SITES_WATCHED)]
    time = max(autocorrelation_time(geometry.energy(spins)), autocorrelation_time(watched), 0.5)
    tested, gap = (
        max(_FEWEST_IN_EACH_SET, round(_TEST_SHARE * len(spins))),
        round(_TIMES_IN_GAP * (time - 0.5)),
    )
    if (trained := len(spins) - tested - gap) < _FEWEST_IN_EACH_SET:
        raise ValueError(
            f"too few independent samples at β = {beta:g}: there are {len(spins)}, "
            f"with an autocorrelation time of {time:.1f}; sample for longer"
        )
    train, test = measured(spins[:trained], geometry), measured(spins[-tested:], geometry)
    return IsingSamples(beta, time, train, test, lattice, origin)
