"""Observables, examples and thermodynamics, against brute force and the exact Ising model."""

import dataclasses

import brute_force
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from scipy.special import logsumexp
from studies import FORMAT_1

import isinglass as ig
from isinglass.dos.enumeration import exact_ising_density_of_states

# Features, hidden units, classes, and whether the inputs can tie
ARCHITECTURES = {
    "perceptron": (15, 0, 2, False),
    "perceptron with ties": (14, 0, 2, True),
    "odd hidden layer": (4, 3, 2, False),
    "even hidden layer": (6, 2, 2, True),
    "argmax": (4, 2, 3, False),
}
METHODS = [ig.density_of_states, ig.exact_density_of_states]


def problem(architecture):
    features, hidden, classes, ties = ARCHITECTURES[architecture]
    random = np.random.default_rng(1)
    inputs = random.integers(-2, 3, (44, features)) if ties else random.normal(size=(44, features))
    labels = random.permutation(np.arange(44) % classes)
    teacher = random.choice([-1, 1], features) if classes == 2 else None
    return (inputs[:14], labels[:14], hidden), {"test": (inputs[14:], labels[14:]), "teacher": teacher}


def true_observables(training, test, teacher, weight_count):
    weights, hidden = brute_force.all_configurations(weight_count), training[2]
    energies, answers = (
        brute_force.energies(weights, *training),
        brute_force.answers(weights, test[0], hidden),
    )
    for level in np.unique(energies):
        own, said = weights[energies == level], answers[energies == level]
        truth = {"test_error": np.mean(said != test[1]), "overlap": np.mean(own.mean(axis=0) ** 2)}
        if hidden:
            truth["overlap"] = sum(np.mean((said == name).mean(axis=0) ** 2) for name in range(3))
        if teacher is not None:
            truth["teacher_overlap"] = np.mean(said == (test[0] @ teacher >= 0) if hidden else own * teacher)
        yield level, len(own), truth


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_observables_and_examples_agree_with_brute_force_and_leave_ln_g_alone(method, architecture):
    training, wishes = problem(architecture)
    plain, dos = method(*training), method(*training, **wishes, examples=5)
    assert_array_equal(dos.ln_g, plain.ln_g)
    assert_array_equal(dos.error, plain.error)
    pulls = []
    for level, size, truth in true_observables(training, **wishes, weight_count=dos.weights):
        assert truth.keys() == dos.observables.keys()
        for name, true_value in truth.items():
            value, error = dos.observables[name][level]
            assert np.isfinite(error)
            if dos.method == "exact" and size <= 24:
                assert error == 0
            pulls.append((value - true_value) / (error + 1e-9))
        examples = dos.examples[level]
        assert examples.dtype == np.int8 and len(np.unique(examples, axis=0)) == len(examples)
        assert len(examples) == min(5, size)
        assert_array_equal(brute_force.energies(examples, *training), level)
    # Some 30 values from 24 samples each, whose means are skewed.
    assert np.abs(pulls).max() < 5 and np.mean(np.abs(pulls) <= 2) > 0.75


@pytest.mark.parametrize("method", METHODS)
def test_the_errors_of_observables_match_the_scatter_between_seeds(method):
    training, wishes = problem("perceptron")
    runs = [method(*training, **wishes, seed=seed) for seed in range(40)]
    for name in runs[0].observables:
        values, errors = np.array([tuple(run.observables[name][3:7]) for run in runs]).transpose(1, 0, 2)
        # 160 values fix the ratio to 6%, and a jackknife overstates the error of a mean over pairs by up to √2.
        assert 0.55 < np.sqrt(values.var(axis=0, ddof=1).sum() / np.mean(errors**2, axis=0).sum()) < 1.2, name


def test_samples_of_a_guided_walk_are_reweighted():
    random, labels = np.random.default_rng(0), np.repeat([-1, 1], 6)
    inputs = np.c_[0.3 * random.normal(size=(12, 28)) + labels[:, None], random.normal(25, 0.5, 12)]
    exact, dos = (method(inputs, labels, teacher=np.ones(29)) for method in METHODS[::-1])
    (value, error), (truth, spread) = (each.teacher_overlap[dos.seen] for each in (dos, exact))
    assert dos.converged and np.all(np.abs(value - truth) <= 4 * np.hypot(error, spread) + 1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        (
            {"test": (np.ones((3, 4)), ["a"] * 3)},
            "test: its patterns have 4 features, but those for training have 5",
        ),
        (
            {"test": (np.ones((2, 5)), ["a", "c"])},
            r"test: its class 'c' is not among the training classes \('a', 'b'\)",
        ),
        ({"test": (np.ones((2, 5)), ["a"])}, "test: .* 2 patterns but 1 labels"),
        ({"test": np.ones((2, 5))}, "test must be a pair"),
        ({"teacher": np.ones(4)}, "teacher must be 5 numbers"),
        ({"teacher": np.zeros(5)}, "not all zero"),
        ({"examples": -1}, "examples must be a whole number"),
    ],
)
def test_bad_wishes_are_refused_by_their_cause(method, wish, cause):
    with pytest.raises(ValueError, match=cause):
        method(np.eye(6, 5), list("ababab"), **wish)


def test_a_test_set_of_one_class_keeps_that_class_its_sign():
    dos = ig.exact_density_of_states([[1], [-1]], ["no", "yes"], test=([[-2], [-3]], ["yes", "yes"]))
    assert_equal(dos.test_error.value, [0, np.nan, 1])


def test_a_curve_prints_plots_tabulates_and_survives_storage(tmp_path):
    training, wishes = problem("perceptron")
    dos = ig.density_of_states(*training, **wishes, examples=2)
    ig.save(tmp_path / "dos.h5", dos)
    assert_equal(dataclasses.asdict(ig.load(tmp_path / "dos.h5")), dataclasses.asdict(dos))
    assert len(repr(dos).splitlines()) == 3 and f"test error {dos.test_error[dos.lowest_energy]}" in repr(dos)
    table, axes = dos.to_frame(), Figure().subplots()
    assert dos.plot(axes, "test_error") is axes
    assert_array_equal(axes.lines[0].get_xydata(), table[["energy", "test_error"]])
    top = (table["test_error"] + 2 * table["test_error_error"]).max()
    assert axes.collections[0].get_paths()[0].vertices[:, 1].max() == top
    with pytest.raises(ValueError, match="examples=8"):
        _ = ig.density_of_states(*training).examples


def test_thermodynamics_match_the_ising_model_through_its_transition():
    betas = np.linspace(0.1, 0.7, 13)
    table = ig.ising_density_of_states(16).thermodynamics(betas)
    exact = pd.DataFrame([ig.exact_thermodynamics(16, beta) for beta in betas]) * 256
    counts = exact_ising_density_of_states(16)
    exact["free_energy"] = -logsumexp(counts.ln_g - np.outer(betas, counts.energy), axis=1) / betas
    exact["entropy"] = betas * (exact["energy"] - exact["free_energy"])
    assert table["resolved"].all()
    for name in ("energy", "entropy", "free_energy", "specific_heat"):
        assert np.all(np.abs(table[name] - exact[name]) < 4 * table[f"{name}_error"]), name
    assert np.all(table["specific_heat_error"] < 0.02 * table["specific_heat"])


def test_thermodynamic_errors_match_the_scatter_between_seeds():
    tables = pd.concat(
        ig.ising_density_of_states(6, seed=seed).thermodynamics([0.2, 0.4]) for seed in range(40)
    )
    for name in ("energy", "entropy", "free_energy", "specific_heat"):
        ratio = tables.groupby("beta")[name].std() / tables.groupby("beta")[f"{name}_error"].mean()
        assert ratio.between(0.62, 1.35).all(), name  # three standard errors of an SD from 40 values


def test_thermodynamics_of_independent_patterns_at_any_beta():
    betas = np.array([-3, 0, 0.5, 2, 1e4])
    table = ig.exact_density_of_states(np.eye(8), np.arange(8) % 2).thermodynamics(betas)
    wrong = np.exp(-np.logaddexp(0, betas))
    assert_allclose(table["energy"], 8 * wrong)
    assert_allclose(table["specific_heat"], 8 * betas**2 * wrong * (1 - wrong))
    assert_allclose(table["entropy"], 8 * (np.logaddexp(0, -betas) + betas * wrong))
    assert table["free_energy"][1] == -np.inf and not table.filter(like="_error").to_numpy().any()


def test_a_row_says_when_unresolved_levels_carry_its_weight():
    table = ig.density_of_states(*brute_force.teacher(101, 101), max_moves=10**7).thermodynamics([0.2, 10])
    assert table["resolved"].tolist() == [True, False]
    assert np.isfinite(table["energy_error"]).tolist() == [True, False]


def test_a_curve_of_format_1_gives_values_without_errors():
    table = ig.load(FORMAT_1 / "dos/engine_check.h5").ising.thermodynamics([0.3])
    assert np.isfinite(table["energy"]).all() and table["energy_error"].isna().all()


def test_many_temperatures_at_once_give_what_each_gives_alone():
    dos, betas = ig.density_of_states(*ig.random_patterns(15, 12)), np.linspace(-3, 3, 501)
    alone = [dos.thermodynamics(beta).to_numpy(float)[0] for beta in betas[::50]]
    np.testing.assert_allclose(dos.thermodynamics(betas).to_numpy(float)[::50], alone, atol=1e-10)
