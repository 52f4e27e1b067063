"""Observables of spins on the periodic square lattice. The last two axes are rows and columns."""

import numpy as np
from numpy.typing import NDArray

Spins = NDArray[np.int8]
CRITICAL_BETA = float(np.log1p(np.sqrt(2.0)) / 2)
_SPINS_AT_ONCE = 1 << 24


def bond_products(spins: Spins) -> Spins:
    """σ σ' on the bonds to the right of and below each site, on a new axis before the rows.

    Of a gauge, these are the couplings Θ (Morishita & Todo, Eq. 9).
    """
    return np.stack([spins * np.roll(spins, -1, axis) for axis in (-1, -2)], axis=-3)


def energy(spins: Spins) -> NDArray[np.int64]:
    """The ferromagnet's total energy (Eq. 1) for each lattice of a stack. At L=2 each pair has two bonds."""
    parts = np.array_split(spins, spins.size // _SPINS_AT_ONCE + 1)
    return np.concatenate([-bond_products(part).sum(axis=(-3, -2, -1), dtype=np.int64) for part in parts])


def magnetization(spins: Spins) -> NDArray[np.float64]:
    """The magnetisation per site (Eq. 7)."""
    return spins.mean(axis=(-2, -1), dtype=np.float64)
