"""The couplings that samples show by themselves."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import ModelSigns
from isinglass.seeds import generator

Floats = NDArray[np.floating]

# By Student's t, three in a thousand bonds without any coupling pass for one.
_STRETCHES, _SIGNIFICANT = 10, 4
_SAMPLES_FOR_PATTERN = 2000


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


def principal_component(gauged: Spins, rng: np.random.Generator) -> Floats:
    """The leading eigenvector of ⟨σσ'⟩. The spins' mean is zero by symmetry, so nothing is subtracted."""
    from scipy.sparse.linalg import LinearOperator, eigsh  # a plan seldom needs them

    data = gauged.reshape(len(gauged), -1).astype(np.float32)
    sites = data.shape[1]
    moments = LinearOperator((sites, sites), lambda vector: (data @ vector) @ data, dtype=np.float32)
    _, vectors = eigsh(moments, k=1, v0=rng.standard_normal(sites, np.float32), tol=1e-4, ncv=min(sites, 10))
    return vectors.reshape(gauged.shape[1:])


def neighbour_product(gauged: Spins, lattice: Lattice) -> Floats:
    """⟨σσ'⟩ on each bond, which has the sign of its coupling at every temperature."""
    parts = np.array_split(gauged, -(-len(gauged) // 256))
    return np.sum([lattice.bond_products(part).sum(axis=0, dtype=np.int32) for part in parts], axis=0) / len(
        gauged
    )


def coupling_signs(chains: Sequence[Spins], lattice: Lattice) -> Spins:
    """The sign of each bond's mean product in these chains, and 0 where that is lost in its noise.

    The noise comes from consecutive stretches of the chains, which allows for correlated samples.
    """
    count = min(_STRETCHES, *map(len, chains))
    stretches = zip(*(np.array_split(chain, count) for chain in chains), strict=True)
    means = np.array([neighbour_product(np.concatenate(parts), lattice) for parts in stretches])
    mean, error = means.mean(axis=0), means.std(axis=0) / np.sqrt(max(1, count - 1))
    return (np.sign(mean) * (np.abs(mean) > _SIGNIFICANT * error)).astype(np.int8)


def model_signs(chains: Sequence[Spins], lattice: Lattice) -> ModelSigns | None:
    """From chains of which the last is the coldest. None for a ferromagnet, where no bond is against its pair."""
    bonds = coupling_signs(chains, lattice)
    if np.sum(bonds < 0) <= 0.01 * np.sum(bonds[lattice.has_bond] == 0):  # no more than noise would give
        return None
    component = principal_component(chains[-1][-_SAMPLES_FOR_PATTERN:], generator(0, "Lanczos start"))
    sites = np.where(component * component.flat[0] < 0, -1, 1).astype(np.int8)
    return ModelSigns(sites, np.where(bonds == 0, lattice.bond_products(sites), bonds))
