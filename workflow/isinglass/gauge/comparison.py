"""How close a reconstructed field is to the true gauges.

A field on sites has the shape of the lattice, and one on bonds an axis of directions before it.
"""

import itertools
from typing import NamedTuple

import numpy as np

from isinglass.gauge.results import Floats, Integers
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import ModelSigns


class Agreement(NamedTuple):
    """`wrong` counts sites or bonds, and is NaN under several gauges, where no single pattern is right."""

    wrong: float
    correlation: float
    correlation_unaligned: float


def correlations(values: np.ndarray, others: np.ndarray) -> Floats:
    """Pearson's r between `values` and each of `others`; 0 where either is constant or training diverged."""
    x, y = values.ravel().astype(float), others.reshape(len(others), -1).astype(float)
    x, y = x - x.mean(), y - y.mean(axis=1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.nan_to_num(y @ x / np.sqrt((x @ x) * (y * y).sum(axis=1)), posinf=0, neginf=0)


def _candidates(
    field: Floats, gauges: Spins, lattice: Lattice, model: ModelSigns | None
) -> tuple[Integers, Integers]:
    """The signs that the gauges may have in the field, and the sums that they give.

    All plus comes first and, for sites, all minus last: Γ and −Γ are one model, with one Θ.
    A `model` that is no ferromagnet brings signs of its own, which no network can tell from a gauge's.
    """
    on_sites = field.ndim == lattice.dimensions
    signs = np.array(list(itertools.product((1, -1) if on_sites else (1,), repeat=len(gauges))))
    sums = np.tensordot(signs, gauges if on_sites else lattice.bond_products(gauges), axes=1)
    return signs, sums if model is None else sums * (model.sites if on_sites else model.bonds)


def nearest_target(
    field: Floats, gauges: Spins, lattice: Lattice, model: ModelSigns | None = None
) -> tuple[Integers, Integers]:
    """The signs and the sum, ±Γ₁ ± Γ₂ ± … or Θ₁ + Θ₂ + …, that the field is most like."""
    signs, targets = _candidates(field, gauges, lattice, model)
    best = np.argmax(correlations(field, targets))
    return signs[best], targets[best]


def compare(field: Floats, gauges: Spins, lattice: Lattice, model: ModelSigns | None = None) -> Agreement:
    _, targets = _candidates(field, gauges, lattice, model)
    if field.ndim > lattice.dimensions:
        field, targets = field[lattice.has_bond], targets[:, lattice.has_bond]
    r = correlations(field, targets)
    # An undecided (zero or NaN) entry counts as wrong under either sign.
    wrong = min(np.sum(np.sign(field) != target) for target in targets) if len(gauges) == 1 else np.nan
    return Agreement(float(wrong), float(r.max()), float(r[[0, -1]].max()))
