import itertools

import numpy as np
import pandas as pd
import pytest

import isinglass as ig
from isinglass.ising.exact import energy_distribution
from isinglass.ising.lattice import Lattice

PAPER_BETAS = [0.05 * step for step in range(1, 10)]


def enumerated_distribution(size, beta):
    states = np.array(list(itertools.product([-1, 1], repeat=size**2)), np.int8).reshape(-1, size, size)
    energies, counts = np.unique(Lattice("square", size).energy(states), return_counts=True)
    weights = counts * np.exp(-beta * (energies - energies.min()))
    return pd.Series(weights / weights.sum(), energies)


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("beta", [0, 1e-9, 0.2, 0.4407, 1.5, 20, 1000])
def test_energy_distribution_equals_enumeration(size, beta):
    energies, probability = energy_distribution(size, beta)
    difference = pd.Series(probability, energies).sub(enumerated_distribution(size, beta), fill_value=0)
    assert difference.abs().max() < 1e-12


def test_thermodynamics_equal_the_published_table(reference_dir):
    for row in pd.read_csv(reference_dir / "ising/exact_thermo.csv").itertuples():
        expected = (row.energy_per_site, row.specific_heat_per_site)
        assert ig.exact_thermodynamics(row.L, row.beta) == pytest.approx(expected, abs=1e-8)


def test_large_lattice_reaches_onsagers_critical_energy():
    # The finite-size correction is -0.62/L.
    energy_per_site, _ = ig.exact_thermodynamics(256, np.log(1 + np.sqrt(2)) / 2)
    assert energy_per_site == pytest.approx(-np.sqrt(2) - 0.62 / 256, abs=5e-5)


@pytest.mark.parametrize(("size", "bound", "digits"), [(64, 0.991706, 6), (32, 0.8528, 4), (16, 0.5829, 4)])
def test_bayes_bound_of_the_papers_temperatures(size, bound, digits):
    assert round(ig.bayes_accuracy(size=size, betas=PAPER_BETAS), digits) == bound


def test_bayes_bound_equals_enumeration():
    betas = [0, 0.3, 0.9]
    best = pd.concat([enumerated_distribution(3, beta) for beta in betas], axis=1).max(axis=1)
    assert ig.bayes_accuracy(3, np.array(betas)) == pytest.approx(best.sum() / 3, abs=1e-12)


@pytest.mark.parametrize("betas", [[], [0.1, 0.1], [-0.1, 0.2], [0.1, np.nan]])
def test_bad_temperatures_are_named(betas):
    with pytest.raises(ValueError, match="betas"):
        ig.bayes_accuracy(8, betas)


def test_whole_numbers_may_come_as_floats():
    assert ig.exact_thermodynamics(8.0, 0.3) == ig.exact_thermodynamics(8, 0.3)
    assert ig.bayes_accuracy(8.0, [0.1, 1]) == ig.bayes_accuracy(8, [0.1, 1.0])
    np.testing.assert_array_equal(ig.sample_ising(8.0, 1, 2.0, 3.0, 1e1), ig.sample_ising(8, 1.0, 2, 3, 10))
