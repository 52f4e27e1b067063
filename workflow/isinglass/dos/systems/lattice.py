"""The Ising model on a periodic square lattice, whose exact density of states checks the walk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Counts, Signs
from isinglass.dos.systems.base import Model
from isinglass.kernels.lanes import LANES, Vector, aligned, converted, filled, load, sign_bit, store, where


class LatticeTeam(NamedTuple):
    """Level k has 2k unsatisfied bonds, and so the energy 4k − 2L²."""

    weights: Signs
    neighbours: NDArray[np.uint32]

    def choose(self, turn: int, step: int, bits: int) -> int:
        return turn

    def propose(self, move: int, levels: Vector) -> Vector:
        spin, change = load(self.weights, move), filled(2, np.int8)
        for side in range(4):
            change = change - sign_bit(spin * load(self.weights, self.neighbours[move, side]))
        return levels + converted(change, np.int32)

    def settle(self, move: int, accepted: Vector) -> None:
        spin = load(self.weights, move)
        store(self.weights, move, where(accepted, spin * -1, spin))

    def blank(self) -> Vector:
        return filled(0, np.int32)


def lattice_model(size: int) -> Model:
    sites = size**2
    grid = np.arange(sites, dtype=np.uint32).reshape(size, size)
    neighbours = np.stack(
        [np.roll(grid, shift, axis).ravel() for shift in (-1, 1) for axis in (0, 1)], axis=1
    )
    chequerboard = (1 - 2 * (np.indices(grid.shape).sum(axis=0) % 2)).astype(np.int8).ravel()

    def levels_of(spins: Signs) -> Counts:
        return (spins[:, :, None] != spins[:, neighbours]).sum(axis=(1, 2)) // 4

    return Model(
        new_team=lambda spins: LatticeTeam(aligned(spins.T, np.int8), neighbours),
        levels_of=levels_of,
        team_size=LANES,
        energy=4 * np.arange(sites + 1) - 2 * sites,
        weight_count=sites,
        turns=sites,
        mirror=None if size % 2 else chequerboard < 0,
        memory=sites,
        move_cost=1,
        identity=("lattice", size),
        witnesses=lambda _products, _random: [np.stack([np.ones_like(chequerboard), chequerboard])],
    )
