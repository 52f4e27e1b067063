"""The Ising model on a periodic square lattice, whose exact density of states checks the walk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.systems.base import Model, below


class Lattice(NamedTuple):
    """Level k has 2k unsatisfied bonds, and so the energy 4k − 2L²."""

    weights: NDArray[np.int8]
    levels: NDArray[np.intp]  # current and proposed
    neighbours: NDArray[np.uint32]

    def choose(self, bits: int) -> int:
        return below(bits, self.weights.size)

    def propose(self, move: int, upcoming: int) -> int:
        field = 0
        for side in range(4):
            field += self.weights[self.neighbours[move, side]]
        self.levels[1] = self.levels[0] + (self.weights[move] * field >> 1)
        return self.levels[1]

    def commit(self, move: int) -> None:
        self.weights[move] = -self.weights[move]
        self.levels[0] = self.levels[1]


def lattice_model(size: int) -> Model:
    sites = size**2
    grid = np.arange(sites, dtype=np.uint32).reshape(size, size)
    neighbours = np.stack(
        [np.roll(grid, shift, axis).ravel() for shift in (-1, 1) for axis in (0, 1)], axis=1
    )
    return Model(
        new_system=lambda: Lattice(np.ones(sites, np.int8), np.zeros(2, np.intp), neighbours),
        energy=4 * np.arange(sites + 1) - 2 * sites,
        weight_count=sites,
        symmetric=size % 2 == 0,  # flipping a chequerboard then reverses every bond
        memory=sites,
        move_cost=1,
        identity=("lattice", size),
    )
