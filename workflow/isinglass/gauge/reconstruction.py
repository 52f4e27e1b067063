"""The gauge, read off a trained network's weights (Morishita & Todo, Sec. V). Nothing here sees Γ."""

import itertools
import math

import numpy as np

from isinglass.gauge.results import Floats, Integers


def hidden_maps(kernel: Floats, filters: int = 1) -> Floats:
    """A hidden layer's Keras kernel as maps (unit, filter, row, column): W_k, or V^f_k."""
    size = math.isqrt(len(kernel) // filters)
    return kernel.reshape(size, size, filters, -1).transpose(3, 2, 0, 1)


def site_field(kernel: Floats) -> Floats:
    """W_j − W_k, whose sign is ±Γ (Eq. 24). Units come in any order, so j and k are the two furthest apart."""
    differences = [first - second for first, second in itertools.combinations(hidden_maps(kernel)[:, 0], 2)]
    return max(differences, key=lambda difference: float(np.square(difference).sum()))


def energy_slopes(hidden_input: Floats, energy: Integers) -> Floats:
    """B_k, the least-squares slope of each hidden unit's input (sample, unit) against the energy (Eq. 23)."""
    deviation = energy - energy.mean()
    return deviation @ hidden_input / max(deviation @ deviation, 1.0)


def energy_maps(kernel: Floats, filters: int, slopes: Floats) -> Floats:
    """V^f = Σ_k B_k V^f_k (Eq. 22), as (filter, row, column)."""
    return np.tensordot(slopes, hidden_maps(kernel, filters), axes=1)


def bond_field(filters: Floats, maps: Floats) -> Floats:
    """Σ −V^f J^f on the bonds (right and down, row, column), whose sign is Θ (Sec. V.2).

    J^f are the products of adjacent entries of the Keras filters (2, 2, 1, filter).
    """
    (a, b), (c, d) = filters[:, :, 0]
    top, bottom, left, right = -np.tensordot(np.stack([a * b, c * d, a * c, b * d]), maps, axes=1)
    return np.stack([top + np.roll(bottom, 1, axis=0), left + np.roll(right, 1, axis=1)])
