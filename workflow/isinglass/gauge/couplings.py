"""The couplings that samples show by themselves."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from isinglass.gauge.results import Floats
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples

# By Student's t, three in a thousand bonds without any coupling pass for one.
_STRETCHES, _SIGNIFICANT = 10, 4


class Diagonals(Lattice):
    """A lattice's sites, with the pairs across the diagonals of its squares in place of its bonds."""

    @property
    def steps(self) -> tuple[tuple[int, ...], ...]:
        bonds = super().steps
        offsets = itertools.product((1, 0, -1), repeat=len(bonds[0]))
        return tuple(
            step for step in offsets if np.count_nonzero(step) == 2 and step > (0, 0, 0) and step not in bonds
        )

    @property
    def has_bond(self) -> NDArray[np.bool_]:
        return np.ones((len(self.steps), *self.shape), bool)


def neighbour_product(gauged: Spins, lattice: Lattice) -> Floats:
    """⟨σσ'⟩ on each bond, which has the sign of its coupling at every temperature."""
    parts = np.array_split(gauged, -(-len(gauged) // 256))
    return np.sum([lattice.bond_products(part).sum(axis=0, dtype=np.int32) for part in parts], axis=0) / len(
        gauged
    )


def coupling_signs(samples: Sequence[IsingSamples], lattice: Lattice) -> Spins:
    """The sign of each bond's mean product in the training samples, and 0 where that is lost in its noise.

    The noise comes from consecutive stretches of the chains, which allows for correlated samples.
    """
    count = min(_STRETCHES, *(len(temperature.train.spins) for temperature in samples))
    stretches = zip(*(np.array_split(temperature.train.spins, count) for temperature in samples), strict=True)
    means = np.array([neighbour_product(np.concatenate(parts), lattice) for parts in stretches])
    mean, error = means.mean(axis=0), means.std(axis=0) / np.sqrt(max(1, count - 1))
    return (np.sign(mean) * (np.abs(mean) > _SIGNIFICANT * error)).astype(np.int8)
