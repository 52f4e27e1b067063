"""Periodic lattices, each an array of sites with a bond in a few directions.

The last axes of an array of spins are the lattice's, and any before them count samples.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Spins = NDArray[np.int8]
LatticeName = Literal["square", "triangular", "honeycomb", "cubic"]
_SPINS_AT_ONCE = 1 << 24


class _Kind(NamedTuple):
    steps: tuple[tuple[int, ...], ...]  # from a site to the other end of each of its bonds
    largest_size: int
    critical_beta: float
    nu: float = 1.0


_KINDS = {
    "square": _Kind(((0, 1), (1, 0)), 1024, math.log1p(math.sqrt(2)) / 2),
    "triangular": _Kind(((0, 1), (1, 0), (1, 1)), 1024, math.log(3) / 4),
    # A brick wall: the square lattice without every other vertical bond.
    "honeycomb": _Kind(((0, 1), (1, 0)), 1024, math.log(2 + math.sqrt(3)) / 2),
    # No exact solution is known; these are the accepted numerical values.
    "cubic": _Kind(((0, 0, 1), (0, 1, 0), (1, 0, 0)), 128, 1 / 4.511523, 0.630),
}


@dataclass(frozen=True)
class Lattice:
    """`size` sites along each axis. At a size of 2, a pair of neighbours can have two bonds."""

    name: str
    size: int

    def __post_init__(self) -> None:
        if self.name not in _KINDS:
            raise ValueError(f"lattice must be one of {', '.join(_KINDS)}, not {self.name!r}")
        if not 2 <= self.size <= (largest := _KINDS[self.name].largest_size):
            raise ValueError(
                f"the size of a {self.name} lattice must be from 2 to {largest:,}, not {self.size}"
            )
        if self.name == "honeycomb" and self.size % 2:
            raise ValueError(f"the size of a honeycomb lattice must be even, not {self.size}")

    @classmethod
    def of(cls, spins: np.ndarray, name: str = "square") -> Self:
        return cls(name, spins.shape[-1])

    @property
    def steps(self) -> tuple[tuple[int, ...], ...]:
        """For each direction, the offset from a site to its neighbour."""
        return _KINDS[self.name].steps

    @property
    def dimensions(self) -> int:
        return len(self.steps[0])

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.size,) * self.dimensions

    @property
    def axes(self) -> tuple[int, ...]:
        return tuple(range(-self.dimensions, 0))

    @property
    def sites(self) -> int:
        return self.size**self.dimensions

    @property
    def critical_beta(self) -> float:
        """Of the infinite ferromagnet."""
        return _KINDS[self.name].critical_beta

    @property
    def nu(self) -> float:
        """The critical exponent of the correlation length."""
        return _KINDS[self.name].nu

    @cached_property
    def has_bond(self) -> NDArray[np.bool_]:
        """(direction, *shape)"""
        present = np.ones((len(self.steps), *self.shape), bool)
        if self.name == "honeycomb":
            present[1] = np.indices(self.shape).sum(axis=0) % 2 == 0
        return present

    @property
    def bond_count(self) -> int:
        return int(self.has_bond.sum())

    def neighbours(self, values: np.ndarray) -> np.ndarray:
        """The value at the other end of each bond, on a new axis of directions before the lattice's."""
        shifted = [np.roll(values, np.negative(step), self.axes) for step in self.steps]
        return np.stack(shifted, axis=-self.dimensions - 1)

    def bond_products(self, spins: Spins) -> Spins:
        """σσ' on each bond, and 0 where there is none. Of a gauge, these are its couplings Θ."""
        products = self.neighbours(spins)
        products *= np.expand_dims(spins, -self.dimensions - 1)
        return products if self.has_bond.all() else products * self.has_bond

    def energy(self, spins: Spins, couplings: Spins | None = None) -> NDArray[np.int64]:
        """E = −Σ Jσσ' over the bonds, for each sample of a stack. Without `couplings`, J = 1."""
        parts = np.array_split(spins, spins.size // _SPINS_AT_ONCE + 1)
        bonds = (-self.dimensions - 1, *self.axes)
        products = map(self.bond_products, parts)
        terms = products if couplings is None else (couplings * part for part in products)
        return np.concatenate([-part.sum(axis=bonds, dtype=np.int64) for part in terms])

    def magnetization(self, spins: Spins) -> NDArray[np.float64]:
        """Per site."""
        return spins.mean(axis=self.axes, dtype=np.float64)
