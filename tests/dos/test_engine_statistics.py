"""The sampler's estimates and error bars, against exact results."""

import math

import brute_force
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import isinglass as ig
from isinglass.dos.enumeration import exact_ising_density_of_states


def rms(values):
    return np.sqrt(np.mean(values**2))


def test_error_bars_are_honest():
    deviations = []
    for seed in range(120):
        random = np.random.default_rng(seed)
        features, hidden, classes = [(14, 0, 2), (12, 0, 2), (4, 3, 2), (3, 2, 3)][seed % 4]
        inputs = (
            random.integers(2, size=(15, features)) if features == 12 else random.normal(size=(15, features))
        )
        labels = random.permutation(np.arange(15) % classes)
        exact = ig.exact_density_of_states(inputs, labels, hidden)
        sampled = ig.density_of_states(inputs, labels, hidden, seed=seed)
        assert sampled.converged
        assert_array_equal(sampled.resolved, exact.seen)
        deviations.extend((sampled.ln_g[exact.seen] - exact.ln_g[exact.seen]) / sampled.error[exact.seen])
    # 95.4% is expected; some 500 independent levels leave it uncertain by 1%.
    assert 0.92 <= np.mean(np.abs(deviations) <= 2) <= 0.985


def test_a_large_perceptron_on_orthogonal_patterns_is_binomial():
    # Patterns on disjoint features err independently, which gives an exact answer 42 nats deep.
    inputs = np.kron(np.eye(60), np.random.default_rng(0).normal(size=5))
    curve = ig.density_of_states(inputs, np.arange(60) % 2, tolerance=0.03)
    exact = np.log([float(math.comb(60, errors)) for errors in range(61)]) - 60 * np.log(2)
    assert curve.converged and curve.resolved.all() and curve.rms_error <= 0.03
    assert np.all(np.abs(curve.ln_p - exact) <= 4 * curve.error)


def test_a_hard_instance_ends_on_time_and_trusts_only_its_bulk():
    data = brute_force.teacher(101, 101)
    first, second = (ig.density_of_states(*data, seed=seed, max_moves=10**7) for seed in (1, 2))
    for curve in (first, second):
        assert not curve.converged
        assert 0.99 * 10**7 < curve.moves <= 10**7
        assert not curve.resolved[:6].any() and not curve.resolved[-6:].any()
        assert curve.resolved[20:82].all()
        assert curve.ln_g[curve.seen].min() >= 0 and np.isinf(curve.error[~curve.resolved]).all()
    both = first.resolved & second.resolved
    assert np.all(
        np.abs(first.ln_g[both] - second.ln_g[both]) <= 4 * np.hypot(first.error, second.error)[both]
    )


@pytest.mark.parametrize("schedule", ["multicanonical", "classic"])
@pytest.mark.parametrize("max_moves", [16, 1000, 50_000])
def test_a_run_too_short_to_know_says_so(schedule, max_moves):
    curve = ig.density_of_states(*brute_force.teacher(501, 50), max_moves=max_moves, schedule=schedule)
    assert not curve.converged and not curve.resolved[0]
    assert curve.moves <= max_moves
    assert not np.isnan(curve.error).any()
    assert np.exp(curve.ln_p).sum() == pytest.approx(1)


def test_the_default_error_keeps_falling_with_moves():
    data = brute_force.teacher(21, 21)
    exact = ig.exact_density_of_states(*data).ln_g

    def error(moves):
        curves = [ig.density_of_states(*data, seed=seed, tolerance=0, max_moves=moves) for seed in range(6)]
        return rms(np.array([curve.ln_g - exact for curve in curves]))

    assert error(2 * 10**7) < error(2 * 10**5) / 4  # a factor of 10 is expected


def test_the_classic_schedule_agrees_with_enumeration_and_can_be_watched():
    data, history = brute_force.teacher(15, 15), []
    exact = ig.exact_density_of_states(*data)
    curve = ig.density_of_states(*data, schedule="classic", tolerance=0.05, observe=history.append)
    assert curve.converged and curve.method == "classic"
    assert np.all(np.abs(curve.ln_g - exact.ln_g) <= 4 * curve.error)
    assert len(history) > 10 and np.all(np.diff([step.moves for step in history]) > 0)
    assert_array_equal(history[-1].ln_g, curve.ln_g)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_exact_ising_counts_equal_brute_force(size):
    spins = brute_force.all_configurations(size**2).reshape(-1, size, size)
    energies = -(spins * (np.roll(spins, 1, 1) + np.roll(spins, 1, 2))).sum(axis=(1, 2))
    exact = exact_ising_density_of_states(size)
    assert_allclose(np.exp(exact.ln_g), [np.sum(energies == energy) for energy in exact.energy], rtol=1e-12)


def test_exact_ising_counts_equal_published_ones(reference_dir):
    published = pd.read_csv(reference_dir / "ising/exact_dos_L16.csv")
    exact = exact_ising_density_of_states(16)
    assert_array_equal(exact.energy, published.energy)
    assert_allclose(exact.ln_g, published.ln_count, rtol=1e-13)


@pytest.mark.parametrize("size", [5, 16])
def test_sampled_ising_curve_matches_the_exact_one(size):
    exact, curve = exact_ising_density_of_states(size), ig.ising_density_of_states(size)
    assert curve.converged
    assert_array_equal(curve.energy, exact.energy)
    assert_array_equal(curve.resolved, exact.seen)
    deviation = curve.ln_g[exact.seen] - exact.ln_g[exact.seen]
    assert rms(deviation) < 3 * 0.02  # neighbouring levels err together, so this is about one draw
    assert np.all(np.abs(deviation) <= 5 * curve.error[exact.seen])
