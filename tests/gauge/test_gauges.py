import numpy as np
import pandas as pd
from brute_force import couplings, ising_energy
from hypothesis import given
from hypothesis import strategies as st

from isinglass.gauge.gauges import deal, draw_gauges
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.trainer import batch_order
from isinglass.ising.lattice import Lattice
from isinglass.ising.results import Snapshots

PAPER = Lattice("square", 64)


def chains(temperatures, samples):
    return [Snapshots(np.ones((samples, 2, 2), np.int8), None, None)] * temperatures


@given(st.integers(2, 9), st.integers(0, 999))
def test_gauge_transformation_preserves_energy(size, trial):
    lattice = Lattice("square", size)
    gauge, spins = draw_gauges(1, trial, 2, lattice)
    np.testing.assert_array_equal(lattice.bond_products(gauge), couplings(gauge))
    assert (
        -(couplings(gauge) * lattice.bond_products(gauge * spins)).sum()
        == lattice.energy(spins[None])[0]
        == ising_energy(spins)
    )


def test_gauges_are_fixed_by_seed_and_trial_and_otherwise_independent():
    assert np.array_equal(draw_gauges(1, 7, 1, PAPER)[0], draw_gauges(1, 7, 3, PAPER)[0])
    gauges = np.concatenate(
        [
            draw_gauges(1, 7, 2, PAPER),
            draw_gauges(1, 8, 1, PAPER),
            draw_gauges(2, 7, 1, PAPER),
            draw_gauges(1, 7, 0, PAPER),
        ]
    )
    flat = gauges.reshape(5, -1).astype(float)
    assert np.abs(flat @ flat.T / 4096 - np.eye(5)).max() < 5 / 64


@given(st.integers(2, 9), st.integers(8, 50), st.integers(1, 8))
def test_the_gauge_says_nothing_about_the_label(temperatures, samples, gauges):
    examples = deal(chains(temperatures, samples), gauges)
    counts = pd.crosstab(examples.gauge_index, examples.label).to_numpy()
    assert counts.shape == (gauges, temperatures)
    assert (counts == counts[:, :1]).all()
    assert np.ptp(counts) <= 1


@given(st.integers(8, 50), st.integers(1, 4), st.integers(1, 200))
def test_batches_give_each_gauge_its_own_samples_equally_often(samples, gauges, batch_size):
    examples, recipe = (
        deal(chains(3, samples), gauges),
        Recipe(architecture="dense", epochs=3, batch_size=batch_size),
    )
    batches = np.concatenate(list(batch_order(examples, recipe, np.random.default_rng(0))))
    assert (examples.gauge_index[batches] == np.arange(gauges)[:, None]).all()
    visits = np.bincount(batches.ravel(), minlength=3 * samples)
    assert all(np.ptp(visits[share]) <= 1 for share in examples.shares)
