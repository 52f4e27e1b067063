"""Levels that are hard to reach: behind a plateau of the energy, or holding a few isolated configurations."""

import brute_force
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from scipy.special import expit, logsumexp
from scipy.stats import norm

import isinglass as ig
from isinglass.dos.problem import checked_problem
from isinglass.dos.systems.network import classifier_model
from isinglass.dos.walkers import Walkers


def plateau(features, height, patterns=40, noise=1.0, spread=5.0):
    """z-scores that tell the classes apart, and one large feature that does not."""
    random, labels = np.random.default_rng(0), np.repeat([-1, 1], patterns // 2)
    scores = noise * random.normal(size=(patterns, features)) + labels[:, None]
    return np.c_[scores, random.normal(height, spread, patterns)], labels


def tilted_estimate(inputs, labels, level, tilt):
    """ln p(E) and its error by importance sampling, which is another route entirely.

    The large feature's weight wrongs one class, and independent weights lean towards that class's patterns.
    """
    random, count, ratios = np.random.default_rng(1), 30_000, []
    for last in (-1, 1):
        lean = -last * tilt * inputs[labels == -last, :-1].mean(axis=0)
        weights = np.where(random.random((count, len(lean))) < expit(2 * lean), 1.0, -1.0)
        energies = ((weights @ inputs[:, :-1].T + last * inputs[:, -1] >= 0) != (labels > 0)).sum(axis=1)
        ratios.extend(np.log(np.cosh(lean)).sum() - weights[energies == level] @ lean)
    ln_sum = logsumexp(ratios)
    return ln_sum - np.log(2 * count), np.exp(logsumexp(2 * np.array(ratios)) / 2 - ln_sum)


@pytest.mark.parametrize(("features", "height", "level", "tilt"), [(250, 170, 10, 0.8), (100, 70, 19, 0.45)])
def test_one_large_feature_hides_no_level_from_a_perceptron(features, height, level, tilt):
    data = plateau(features, height)
    curve = ig.density_of_states(*data)
    assert curve.converged and curve.resolved.all()
    truth, error = tilted_estimate(*data, level, tilt)
    assert error < 0.2
    assert abs(curve.ln_p[level] - truth) < 4 * np.hypot(error, curve.error[level])


@pytest.mark.parametrize("seed", range(4))
def test_isolated_levels_behind_a_plateau_are_found_with_any_seed(seed):
    data = plateau(28, 27, patterns=20, noise=0.05, spread=0.05)
    exact, curve = ig.exact_density_of_states(*data), ig.density_of_states(*data, seed=seed)
    assert curve.converged and curve.energy[curve.resolved].tolist() == [0, 10, 20]
    assert_array_equal(curve.seen, exact.seen)
    assert_allclose(curve.ln_g[curve.seen], exact.ln_g[exact.seen], atol=4 * 0.02)


@pytest.mark.parametrize(
    ("hidden", "classes", "schedule"), [(0, 2, "classic"), (3, 2, "multicanonical"), (4, 3, "multicanonical")]
)
def test_a_curve_that_lacks_a_witnessed_level_has_not_converged(hidden, classes, schedule):
    random, labels = np.random.default_rng(0), np.arange(30) % classes
    means = random.choice([-1, 1], (classes, 250)) if classes > 2 else np.outer([-1, 1], np.ones(250))
    inputs = np.c_[random.normal(size=(30, 250)) + means[labels], np.full(30, 110 if classes > 2 else 170)]
    curve = ig.density_of_states(inputs, labels, hidden, schedule=schedule, max_moves=3e7, examples=1)
    assert not curve.converged
    assert curve.lowest_energy < 10 and not curve.resolved[curve.lowest_energy]
    assert (
        brute_force.energies(curve.examples[curve.lowest_energy], inputs, labels, hidden)
        == curve.lowest_energy
    )
    assert curve.ln_g[curve.seen].min() >= 0 and np.isinf(curve.error[~curve.resolved]).all()
    assert np.exp(curve.ln_p).sum() == pytest.approx(1)


def test_a_guided_run_resumes_to_the_result_of_an_unbroken_one(tmp_path):
    def run(**options):
        return ig.density_of_states(*plateau(60, 45, patterns=12, spread=1), max_moves=2e7, **options)

    def stop(curve):
        if curve.moves > 1e7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=tmp_path / "state", checkpoint_seconds=0, observe=stop)
    unbroken = run()
    assert unbroken.resolved[0]
    assert_equal(vars(run(checkpoint=tmp_path / "state")), vars(unbroken))


def test_a_sparse_level_is_counted_exactly_and_examples_change_nothing():
    random = np.random.default_rng(3)
    inputs, labels = random.normal(size=(60, 29)).round(2) + 0.001, np.arange(60) % 2
    inputs += 1.5 * np.where(np.arange(60) < 40, 1, -1)[:, None] * (2 * labels[:, None] - 1)
    exact = ig.exact_density_of_states(inputs, labels)
    curve, observed = (
        ig.density_of_states(inputs, labels, tolerance=0, max_moves=2e8, examples=n) for n in (0, 4)
    )
    counted = curve.seen & (curve.error == 0)
    assert counted[exact.lowest_energy]
    assert_allclose(curve.ln_g[counted], exact.ln_g[counted], atol=1e-12)
    assert_array_equal(observed.ln_g, curve.ln_g)


@pytest.mark.parametrize("name", ["flipped", "offset", "random", "teacher"])
def test_hard_perceptrons_match_the_count_of_all_their_weights(name, reference_dir):
    with np.load(reference_dir / f"dos/exact_{name}.npz") as problem:
        curve, counts = ig.density_of_states(problem["inputs"], problem["labels"]), problem["g"]
    assert curve.converged
    assert_array_equal(curve.seen, counts > 0)
    bound = norm.isf(1e-4) * curve.error[curve.seen] + 1e-9
    assert np.all(np.abs(curve.ln_g[curve.seen] - np.log(counts[curve.seen])) <= bound)


@pytest.mark.parametrize("features", [13, 14], ids=["folded", "with ties"])
def test_swaps_keep_the_equilibrium(features):
    random, labels = np.random.default_rng(5), np.arange(12) % 2
    inputs = np.sign(
        random.normal(size=(12, features)) + random.normal(size=(12, 1)) * random.choice([-1, 1], features)
    )
    exact, model = (
        ig.exact_density_of_states(inputs, labels),
        classifier_model(checked_problem(inputs, labels, 0)),
    )
    walkers = Walkers(model, 32, 1, folded=False)
    walkers.add_swaps()
    assert walkers.model.turns > 3 * features
    walkers.advance(exact.ln_g.clip(0), 200_000)
    visits = walkers.visits[:, exact.seen]
    assert np.all(np.abs(visits.mean(axis=0) - visits.mean()) < 4.5 * visits.std(axis=0) / 32**0.5)
