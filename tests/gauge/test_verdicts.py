"""ig.gauge_test, from arrays to verdict."""

import os
import random
import runpy
import subprocess
import sys
from dataclasses import replace

import keras
import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from keras import layers, ops
from matplotlib.figure import Figure
from studies import ROOT

import isinglass as ig
from isinglass.gauge.results import Probes
from isinglass.gauge.statistics import has_learned
from isinglass.gauge.verdict import judge
from isinglass.ising.lattice import Lattice

POOLED = runpy.run_path(ROOT / "workflow/examples/pooled.py")["build"]


def snapshots(size, lattice="square", counts=(1800,) * 6):
    betas = Lattice(lattice, size).critical_beta * np.linspace(0.2, 1.02, len(counts))
    chains = [
        ig.sample_ising(size, beta, count, interval=8, thermalization=50, lattice=lattice)
        for beta, count in zip(betas, counts, strict=True)
    ]
    return np.concatenate(chains), np.repeat(betas, counts)


@pytest.fixture(scope="module")
def square():
    return snapshots(12, counts=(1200,) * 3)


@pytest.fixture(scope="module")
def dense(square):
    return ig.gauge_test("dense", *square)


def mine(size, classes):
    return keras.Sequential(
        [layers.Flatten(), layers.Dense(16, "relu", name="hidden"), layers.Dense(classes)]
    )


@pytest.mark.parametrize(
    ("network", "lattice", "size"),
    [
        ("convolutional", "square", 12),
        ("convolutional", "triangular", 8),
        ("convolutional", "honeycomb", 8),
        ("dense", "cubic", 4),
    ],
)
def test_default_recipes_find_the_gauge_and_the_probe_sees_it(network, lattice, size):
    test = ig.gauge_test(network, *snapshots(size, lattice), trials=4, lattice=lattice)
    assert test.verdict == "found"
    assert test.perfect_fraction.value >= 0.75
    assert test.probes.bonds_found[test.gauge.wrong == 0].min() >= 0.99
    assert np.count_nonzero(test.probes.truth) == Lattice(lattice, size).bond_count


def test_a_users_network_finds_the_gauge_of_an_antiferromagnet():
    spins, betas = snapshots(8, counts=(2400, 1200, 600))
    spins = spins * (-1) ** np.indices((8, 8)).sum(axis=0)
    before = random.getstate()
    test = ig.gauge_test(mine, spins, betas, trials=3, epochs=10, learning_rate=0.01, l2={"hidden": 0.01})
    assert test.verdict == "found" and test.network == "mine" and np.isnan(test.perfect_fraction.value)
    assert test.to_frame().chance[0] == pytest.approx(4 / 7)
    assert random.getstate() == before


def test_the_pooled_example_learns_the_ferromagnet_and_finds_half_of_the_bonds(square):
    test = ig.gauge_test(POOLED, *square, trials=3, epochs=4, batch_size=64, learning_rate=0.03)
    assert test.verdict == "not found" and test.drop.value > 3 * test.drop.error
    assert test.bonds_found.value == pytest.approx(0.5, abs=0.08)  # 864 bonds: 4.7 standard deviations


def test_a_users_network_is_told_of_a_third_dimension():
    test = ig.gauge_test(POOLED, *snapshots(3, "cubic", (60, 60)), trials=1, epochs=1, lattice="cubic")
    assert test.probes.field.shape == (3, 3, 3, 3) and test.weights == 4 * 9 + 4 * 4 + 2 * 5


def test_a_network_that_reads_only_diagonals_is_said_to(square):
    def diagonal(size, classes):
        pairs = layers.Lambda(lambda spins: spins * ops.roll(spins, (1, 1), (1, 2)))
        mirrored = layers.Lambda(lambda spins: spins * ops.roll(spins, (1, -1), (1, 2)))
        spins = keras.Input((size, size, 1))
        both = layers.Flatten()(layers.concatenate([pairs(spins), mirrored(spins)]))
        return keras.Model(spins, layers.Dense(classes, name="output")(both))

    test = ig.gauge_test(diagonal, *square, trials=1, epochs=10, learning_rate=0.01, l2={"output": 0.1})
    assert test.verdict == "not found" and test.probes.diagonals_found > 0.95
    assert "keeps the gauge across diagonals" in repr(test)


def test_naming_the_largest_class_is_no_learning():
    spins, betas = snapshots(8, counts=(1800, 300, 300))
    test = ig.gauge_test("dense", spins, betas, trials=1, epochs=30, learning_rate=0.01, l2={"hidden": 1e4})
    assert test.accuracy_ferro.value == pytest.approx(0.75) and test.verdict == "learned nothing"


def test_a_network_that_diverges_has_learned_nothing_and_no_drop(square):
    def broken(size, classes):
        return keras.Sequential([mine(size, classes), layers.Lambda(lambda x: (-1 - x * x) ** 0.5)])

    test = ig.gauge_test(broken, *square, trials=2, epochs=1)
    assert test.verdict == "learned nothing" and np.isnan(test.drop.value)
    assert test.to_frame().diverged[0] == 4 and "4 trainings diverged" in repr(test)


def test_a_network_without_a_gradient_gets_no_score_and_says_so(square):
    def stepped(size, classes):
        return keras.Sequential([layers.Lambda(ops.sign), mine(size, classes)])

    test = ig.gauge_test(stepped, *square, trials=1, epochs=3, learning_rate=0.01)
    assert np.isnan(test.bonds_found.value) and "no gradient" in repr(test)
    assert (
        "no gradient" in test.to_frame().remark[0]
        and "no gradient" in test.plot(Figure().subplots()).get_title()
    )


@pytest.mark.parametrize(
    ("median", "verdict"),
    [(0.9, "found"), (0.89, "partly found"), (0.6, "partly found"), (0.59, "not found")],
)
def test_the_median_trial_decides(dense, median, verdict):
    probes = Probes(np.array([0, 0, 0, median, median, 1, 1, 1]), 0, dense.probes.field, dense.probes.truth)
    assert judge("dense", 1, dense.ferro, dense.gauge, probes).verdict == verdict


def test_one_stalled_trial_among_a_few_does_not_hide_what_the_rest_learned(dense):
    def verdict(*accuracies):
        few = {"accuracy": np.array(accuracies), "order": np.arange(4), "class_accuracy": None}
        return has_learned(replace(dense.ferro, **few))

    assert verdict(0.6, 0.6, 0.6, 1 / 3) and not verdict(0.6, 1 / 3, 1 / 3, 1 / 3)


def test_a_result_prints_plots_converts_and_is_saved(dense, tmp_path):
    assert repr(dense).startswith("Gauge test of dense: found") and str(dense.drop) in repr(dense)
    settings, axes = mpl.rcParams.copy(), Figure().subplots()
    assert dense.plot(axes) is axes and mpl.rcParams.copy() == settings
    row = dense.to_frame().iloc[0]
    assert [bar.get_width() for bar in axes.patches] == [
        row.accuracy_ferro,
        row.accuracy_gauge,
        row.bonds_found,
    ]
    (low, _), (high, _) = axes.containers[0].lines[2][0].get_segments()[0]
    assert high - low == pytest.approx(2 * row.accuracy_ferro_error)
    assert (row.lattice, row["size"], row.seed, row.trials, row.weights) == ("square", 12, 1, 8, 447)

    ig.save(tmp_path / "test.h5", dense)
    loaded = ig.load(tmp_path / "test.h5")
    assert isinstance(loaded, ig.GaugeTest) and repr(loaded) == repr(dense)
    pd.testing.assert_frame_equal(loaded.to_frame(), dense.to_frame())


def test_channels_first_changes_nothing_in_the_papers_networks_and_is_refused_for_a_users(square):
    expected = ig.gauge_test("convolutional", *square, trials=1, epochs=1)
    keras.config.set_image_data_format("channels_first")
    try:
        test = ig.gauge_test("convolutional", *square, trials=1, epochs=1)
        with pytest.raises(ValueError, match="image_data_format is channels_first"):
            ig.gauge_test(POOLED, *square)
    finally:
        keras.config.set_image_data_format("channels_last")
    np.testing.assert_array_equal(test.probes.field, expected.probes.field)


def test_another_backend_is_refused_with_the_remedy():
    call = "import isinglass as ig; ig.gauge_test('dense', [[1, -1, 1, 1]] * 40, [0.1, 0.2] * 20)"
    run = subprocess.run(
        [sys.executable, "-c", call],
        env={**os.environ, "KERAS_BACKEND": "torch"},
        capture_output=True,
        text=True,
    )
    assert "KERAS_BACKEND=tensorflow" in run.stderr.splitlines()[-1]


def test_bad_arguments_are_refused_with_their_cause(square):
    model = mine(12, 3)
    for network, options, message in [
        ("cnn", {}, "expected dense, convolutional"),
        (model, {}, "returns a new model for each trial, not a Sequential"),
        (lambda size, classes: model, {}, "new layers at every call"),
        ("dense", {"epoch": 3}, "did you mean epochs"),
        ("dense", {"trials": 0}, "trials"),
        ("dense", {"seed": -1}, "seed"),
        (mine, {"l2": {"hiden": 1}}, "l2.hiden names no layer"),
    ]:
        with pytest.raises(ValueError, match=message):
            ig.gauge_test(network, *square, **options)
    with pytest.raises(ValueError, match="needs a flat lattice"):
        ig.gauge_test("convolutional", *snapshots(3, "cubic", (20, 20, 20)), lattice="cubic")


@pytest.mark.parametrize("network", ["dense", "convolutional"])
def test_a_mattis_model_is_scored_against_its_own_signs(network):
    pattern, classes = np.random.default_rng(3).choice([-1, 1], (10, 10)), np.linspace(0.1, 0.5, 7)
    spins = np.concatenate([ig.sample_ising(10, beta, 1500, 8, 100) for beta in classes])
    test = ig.gauge_test(network, pattern * spins, np.repeat(classes, 1500), trials=4)
    assert test.perfect_fraction.value >= 0.75  # against the gauge alone, half of every trial would be wrong
    tested = spins.reshape(7, 1500, 10, 10)[:, -250:].reshape(-1, 10, 10)
    energy = -(tested * (np.roll(tested, 1, 1) + np.roll(tested, 1, 2))).sum(axis=(1, 2))
    assert test.gauge.test.energy.tolist() == energy.tolist()
    np.testing.assert_allclose(np.abs(test.gauge.test.magnetization), np.abs(tested.mean(axis=(1, 2))))
