"""Enumeration and sampling against brute force, where ties and gaps make a careless program wrong."""

import brute_force
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import isinglass as ig
from isinglass.dos import enumeration
from isinglass.dos.problem import checked_problem
from isinglass.dos.systems.integers import as_integers
from isinglass.dos.systems.network import classifier_model
from isinglass.dos.walk import LEVEL
from isinglass.dos.walkers import Walkers
from isinglass.kernels.exponentials import fill_exponentials

# Features, hidden units and classes. Even widths can tie in every layer.
ARCHITECTURES = {
    "perceptron": (10, 0, 2),
    "odd perceptron": (9, 0, 2),
    "odd hidden layer": (4, 3, 2),
    "even hidden layer": (4, 2, 2),
    "argmax": (4, 2, 3),
}


def awkward_case(kind, features, classes):
    """Whole-number patterns, the divisor that turns them into the user's inputs, and labels."""
    random = np.random.default_rng(3)
    whole, labels, divisor = random.choice([-1, 1], (12, features)), np.arange(12) % classes, 1
    if kind == "0/1":
        whole = random.integers(2, size=whole.shape)
    elif kind == "decimals":
        whole, divisor = random.integers(-7, 8, whole.shape), 10
    elif kind == "zero pattern":
        whole[:2] = 0
    elif kind == "repeated":
        whole, labels = np.tile(whole[:4], (3, 1)), np.tile(labels[:4], 3)
    elif kind == "contradictory":
        whole[1] = whole[0]
    elif kind == "only contradictions":
        whole = np.repeat(whole[: 12 // classes], classes, axis=0)
    elif kind == "one pattern":
        whole, labels = whole[:1], np.array([-1])
    return whole, divisor, labels


KINDS = [
    "±1",
    "0/1",
    "decimals",
    "zero pattern",
    "repeated",
    "contradictory",
    "only contradictions",
    "one pattern",
]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("kind", KINDS)
def test_enumeration_and_sampling_agree_with_brute_force(kind, architecture):
    features, hidden, classes = ARCHITECTURES[architecture]
    whole, divisor, labels = awkward_case(kind, features, classes)
    counts = brute_force.counts(whole, labels, hidden)
    if kind == "repeated":
        assert not counts[1::3].any(), "this case is meant to have gaps"
    if "contradict" in kind:
        assert counts[0] == 0, "this case is meant to have no solution"

    exact = ig.exact_density_of_states(whole / divisor, labels, hidden)
    assert_allclose(np.exp(exact.ln_g), counts, rtol=1e-12)
    assert_array_equal(exact.energy, np.arange(len(labels) + 1))

    sampled = ig.density_of_states(whole / divisor, labels, hidden, tolerance=0.01)
    filled = counts > 0
    assert sampled.converged
    assert_array_equal(sampled.seen, filled)
    assert_array_equal(sampled.resolved, filled)
    # Five errors: Student's t leaves about one level in 10,000 outside, and there are 350 levels here.
    assert np.all(np.abs(sampled.ln_g[filled] - exact.ln_g[filled]) <= 5 * sampled.error[filled] + 1e-12)


@given(st.data(), st.sampled_from([(0, 2), (1, 2), (2, 2), (3, 2), (1, 3), (2, 4)]), st.integers(4, 70))
def test_enumeration_counts_any_small_problem(data, network, patterns):
    hidden, classes = network
    random = np.random.default_rng(data.draw(st.integers(0, 999)))
    whole = random.integers(-3, 4, (patterns, data.draw(st.integers(1, 3 if hidden else 9))))
    labels = random.permutation(np.arange(patterns) % classes)
    exact = ig.exact_density_of_states(whole, labels, hidden)
    assert_allclose(np.exp(exact.ln_g), brute_force.counts(whole, labels, hidden), rtol=1e-12)


@pytest.mark.parametrize("hidden", [0, 3])
def test_continuous_inputs_are_counted_as_floating_point_counts_them(hidden):
    inputs, labels = np.random.default_rng(1).normal(size=(40, 4 if hidden else 16)), np.arange(40) % 2
    exact = ig.exact_density_of_states(inputs, labels, hidden)
    assert_allclose(np.exp(exact.ln_g), brute_force.counts(inputs, labels, hidden), rtol=1e-12)


@pytest.mark.parametrize(
    ("magnitude", "shape", "hidden", "classes", "fields"),
    [
        (1, (75, 50), 0, 2, "int16"),
        (32767, (75, 50), 0, 2, "float32"),
        (10**7, (75, 50), 0, 2, "int32"),
        (10**11, (75, 50), 0, 2, "float64"),
        (1, (7001, 10), 0, 2, "int16"),  # so many patterns that the walkers go alone
        (32767, (3500, 10), 0, 2, "int32"),
        (32767, (75, 50), 20, 2, "int32"),
        (32767, (75, 50), 21, 10, "int32"),
        (1, (75, 50), 600, 40, "int16"),
    ],
)
def test_fields_of_large_networks_neither_overflow_nor_drift(magnitude, shape, hidden, classes, fields):
    random = np.random.default_rng(2)
    inputs, labels = random.integers(-magnitude, magnitude + 1, shape), np.arange(shape[0]) % classes
    inputs[0] = magnitude - np.arange(shape[1]) % 2
    walkers = Walkers(classifier_model(checked_problem(inputs, labels, hidden)), 4, 1, folded=False)
    assert walkers._teams[0].fields.dtype == fields
    assert walkers.model.team_size == (1 if hidden or shape[0] > 75 else 32)
    for stage in range(6):
        if stage == 3:
            walkers.add_swaps()
        walkers.advance(40 / shape[0] * np.arange(shape[0] + 1), 2000)
        levels = walkers.state()["places"][:, LEVEL].ravel()
        assert_array_equal(levels, brute_force.energies(walkers.configurations, inputs, labels, hidden))


@pytest.mark.parametrize(
    ("shape", "hidden", "classes", "magnitude"),
    [
        ((33, 17), 0, 2, 2),
        ((250, 16), 0, 2, 10**9),
        ((40, 15), 1, 2, 10**5),
        ((120, 9), 1, 5, 2),
        ((70, 2), 3, 3, 2),
    ],
)
def test_enumeration_in_many_tasks_and_threads_counts_each_configuration_once(
    shape, hidden, classes, magnitude, monkeypatch
):
    monkeypatch.setattr(enumeration, "MOST_ROWS", 128)
    inputs = np.random.default_rng(7).integers(-magnitude, magnitude + 1, shape)
    labels = np.arange(shape[0]) % classes
    exact = ig.exact_density_of_states(inputs, labels, hidden, threads=3)
    assert_allclose(np.exp(exact.ln_g), brute_force.counts(inputs, labels, hidden), rtol=1e-12)


def test_the_walk_draws_exponential_thresholds():
    bits = np.append(np.random.default_rng(0).integers(2**32, size=10**5), [0, 2**32 - 1]).astype(np.uint32)
    fill_exponentials(bits, variates := np.empty(len(bits), np.float32))
    assert_allclose(variates, -np.log(((bits >> 1) + 0.5) / 2**31), rtol=3e-7, atol=2e-7)


def test_labels_are_ranked_by_sorting():
    inputs, labels = np.random.default_rng(4).integers(2, size=(9, 3)), np.arange(9) % 3
    by_number = ig.exact_density_of_states(inputs, labels, hidden=2).ln_g
    assert_array_equal(ig.exact_density_of_states(inputs, np.array(list("abc"))[labels], 2).ln_g, by_number)
    assert not np.array_equal(ig.exact_density_of_states(inputs, -labels, 2).ln_g, by_number)


@pytest.mark.parametrize("scale", [1e-6, 0.1, 1e6, np.pi, 1 / 255])
@pytest.mark.parametrize("kind", ["±1", "0/1", "decimals", "continuous", "wide continuous"])
def test_rescaling_changes_no_result(kind, scale):
    whole, divisor, labels = awkward_case(kind, 10, 2)
    inputs = whole / divisor
    if "continuous" in kind:
        inputs = np.random.default_rng(5).normal(size=(12, 100 if "wide" in kind else 10))
    plain, scaled = (ig.density_of_states(x, labels, max_moves=10**5) for x in (inputs, scale * inputs))
    assert_array_equal(scaled.ln_g, plain.ln_g)
    assert_array_equal(scaled.error, plain.error)


@given(
    st.lists(st.integers(-(10**5), 10**5), min_size=1, max_size=60).filter(any),
    st.floats(1e-200, 1e200),
)
def test_whole_numbers_are_recovered_at_any_scale(values, scale):
    whole = np.array([values])
    assert_array_equal(as_integers(whole * scale), whole // np.gcd.reduce(values))


@pytest.mark.parametrize(
    ("inputs", "whole"),
    [
        (np.array([[1e9, 1e9 + 1, 1]]), [10**9, 10**9 + 1, 1]),
        (np.array([[1234.56789, 1234.56788, 0.00001]]), [123456789, 123456788, 1]),
        (np.array([[0.1, 0.2, 0.3]], dtype=np.float32), [1, 2, 3]),
        (np.array([[1, 254, 255]], dtype=np.float32) / 255, [1, 254, 255]),
        (np.array([[100.3, 100.5, 100.7]]) - 100.1, [1, 2, 3]),
        (np.array([[-128, 127, 1]], dtype=np.int8), [-128, 127, 1]),
        (np.array([[True, False, True]]), [1, 0, 1]),
    ],
)
def test_ties_survive_the_way_that_users_hold_numbers(inputs, whole):
    assert as_integers(inputs).tolist() == [whole]


def test_continuous_patterns_get_16_bits_only_where_that_is_harmless():
    random = np.random.default_rng(6)
    smooth = random.normal(size=(200, 60))
    tiny_tie_breaker = np.column_stack([random.choice([-1, 1], (200, 60)), 1e-6 * smooth[:, 0]])
    real_ties = np.sign(smooth) * np.repeat([1, np.sqrt(2)], 30)
    weights = random.choice([-1, 1], (61, 2000))
    assert as_integers(smooth).dtype == np.int16
    for inputs in (smooth, tiny_tie_breaker, real_ties):
        probes = weights[: inputs.shape[1]]
        changed = (as_integers(inputs) @ probes >= 0) != (inputs @ probes >= -1e-12)
        assert changed.mean() < 1e-4
