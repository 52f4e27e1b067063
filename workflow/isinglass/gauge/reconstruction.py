"""The gauge, read off a trained network's weights (Morishita & Todo, Sec. V). Nothing here sees Γ."""

import itertools

import numpy as np

from isinglass.gauge.results import Floats, Integers
from isinglass.ising.lattice import Lattice


def hidden_maps(kernel: Floats, lattice: Lattice) -> Floats:
    """A hidden layer's Keras kernel as maps (unit, filter, *lattice.shape): W_k, or V^f_k."""
    return np.moveaxis(kernel.reshape(*lattice.shape, -1, kernel.shape[-1]), (-1, -2), (0, 1))


def site_field(kernel: Floats, lattice: Lattice) -> Floats:
    """W_j − W_k, whose sign is ±Γ (Eq. 24). Units come in any order, so j and k are the two furthest apart."""
    pairs = itertools.combinations(hidden_maps(kernel, lattice)[:, 0], 2)
    differences = (first - second for first, second in pairs)
    return max(differences, key=lambda difference: float(np.square(difference).sum()))


def energy_slopes(hidden_input: Floats, energy: Integers) -> Floats:
    """B_k, the least-squares slope of each hidden unit's input (sample, unit) against the energy (Eq. 23)."""
    deviation = energy - energy.mean()
    return deviation @ hidden_input / max(deviation @ deviation, 1.0)


def energy_maps(kernel: Floats, slopes: Floats, lattice: Lattice) -> Floats:
    """V^f = Σ_k B_k V^f_k (Eq. 22), as (filter, row, column)."""
    return np.tensordot(slopes, hidden_maps(kernel, lattice), axes=1)


def bond_field(filters: Floats, maps: Floats, lattice: Lattice) -> Floats:
    """Σ −V^f J^f on the bonds (direction, row, column), whose sign is Θ (Sec. V.2).

    J^f are the products of the entries of the Keras filters (2, 2, 1, filter) at the two ends of a bond.
    """
    (a, b), (c, d) = filters[:, :, 0]
    couplings = np.stack([a * b, c * d, a * c, b * d, a * d])
    top, bottom, left, right, diagonal = -np.tensordot(couplings, maps, axes=1)
    by_step: dict[tuple[int, ...], Floats] = {
        (0, 1): top + np.roll(bottom, 1, axis=0),
        (1, 0): left + np.roll(right, 1, axis=1),
        (1, 1): diagonal,
    }
    return np.stack([by_step[step] for step in lattice.steps]) * lattice.has_bond
