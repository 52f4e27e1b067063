import dataclasses
import runpy
import tracemalloc

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from studies import ROOT

import isinglass as ig
from isinglass.gauge import statistics
from isinglass.gauge.networks import build_network, named_weights
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.scoring import score
from isinglass.gauge.training import Trainings, class_probabilities, initial_weights
from isinglass.ising.lattice import Lattice
from isinglass.ising.sampling import sample_temperature
from isinglass.papers.gauge.typical import head_typical, typical_trial
from isinglass.plots.style import new_figure
from isinglass.store.hdf5 import save

POOLED = ROOT / "workflow/examples/pooled.py"
COMMON = {
    "epochs": 6,
    "batch_size": 64,
    "block_size": 8,
    "cosine_decay": True,
    "layer_rates": {"output": 0.1},
}
RECIPES = {
    "dense": Recipe(architecture="dense", learning_rate=0.01, l2={"hidden": 0.05}, **COMMON),
    "convolutional": Recipe(
        architecture="convolutional",
        hidden_units=2,
        learning_rate=0.01,
        l2={"hidden": 0.1, "filters": 0.1},
        l2_ramp=0.9,
        **COMMON,
    ),
    "pooled": Recipe(architecture=f"{POOLED}:build", learning_rate=0.02, **{**COMMON, "epochs": 1}),
}


@pytest.fixture(scope="module")
def samples():
    return [
        sample_temperature(2000, 150, seed=1, size=7, beta=beta, interval=8, thermalization=50)
        for beta in (0.1, 0.3, 0.55)
    ]


def train_block(samples, recipe, gauges, trials, seed, attempt=0, build=None):
    return Trainings(samples, recipe, seed, build).block(gauges, trials, attempt)


def stored(tmp_path, block, recipe):
    save(tmp_path / "block0.h5", block, {"recipe": recipe.plain(), "block": 0})
    return tmp_path


def predict(model, samples, gauge):
    spins = np.concatenate([temperature.test.spins for temperature in samples])
    return np.argmax(model((gauge * spins)[..., None].astype(np.float32)), axis=1)


@pytest.mark.parametrize("architecture", ["dense", "convolutional"])
def test_networks_learn_the_gauge_and_load_as_plain_keras_models(samples, architecture, tmp_path):
    block = train_block(samples, RECIPES[architecture], gauges=1, trials=range(8), seed=1)
    folder = stored(tmp_path, block, RECIPES[architecture])
    trials = ig.load_trials(folder / "block0.h5")
    assert (trials.wrong == 0).mean() >= 0.5  # by chance, one trial in 2^48 would be
    # The test set's 450 samples give an accuracy to 0.02.
    assert 0.55 < trials.accuracy.mean() < ig.bayes_accuracy(7, [0.1, 0.3, 0.55]) + 0.06
    assert (block.loss[:, -1] < block.loss[:, 0]).all()
    assert np.array_equal(predict(ig.load_model(folder, 5), samples, block.gauges[5]), block.prediction[5])
    with pytest.raises(ValueError, match="trial 8 has not been trained"):
        ig.load_model(folder, 8)

    scores = score([block], trials=5)
    assert scores.confusion.sum() == 5 * 450
    assert (
        np.trace(scores.confusion) / (5 * 450)
        == pytest.approx(scores.hit_rate.mean())
        == trials.accuracy[:5].mean()
    )
    assert trials.wrong[typical_trial(block)] == 0
    head_typical(
        figure := new_figure(3, 3), dataclasses.replace(block, gauges=np.roll(block.gauges, 1, axis=0))
    )
    assert "none a success" in figure.get_suptitle()

    further = samples[1].train.spins[:300]
    plain = ig.load_model(folder, 5)((block.gauges[5] * further)[..., None].astype(np.float32))
    np.testing.assert_allclose(class_probabilities([block], further)[5], plain, atol=1e-4)


def test_the_first_block_has_several_orders_and_each_trial_is_as_if_trained_alone(samples):
    recipe = Recipe(architecture="dense", epochs=1, learning_rate=0.01)
    first, alone, later = (
        train_block(samples, recipe, 1, trials, seed=1) for trials in (range(6), [2], [6, 7])
    )
    assert first.order.tolist() == [0, 1, 2, 3, 0, 1] and later.order.tolist() == [6, 6]
    np.testing.assert_allclose(
        first.weights["hidden.kernel"][2], alone.weights["hidden.kernel"][0], atol=1e-5
    )
    assert np.mean(first.prediction[2] == alone.prediction[0]) > 0.99  # rounding may tip a sample


def test_a_trials_number_fixes_its_start_and_another_attempt_keeps_only_the_gauge(samples):
    frozen = Recipe(architecture="dense", epochs=1, learning_rate=1e-30)
    wide, alone, again = (
        train_block(samples, frozen, 1, trials, seed=1, attempt=attempt)
        for trials, attempt in (([2, 3], 0), ([3], 0), ([3], 1))
    )
    assert np.array_equal(wide.gauges[1], alone.gauges[0]) and np.array_equal(alone.gauges, again.gauges)
    kernels = [block.weights["hidden.kernel"] for block in (wide, alone, again)]
    assert np.array_equal(kernels[0][1], kernels[1][0])
    assert not np.allclose(kernels[0][0], kernels[0][1]) and not np.allclose(kernels[1], kernels[2])


def test_initial_weights_are_distributed_like_kerass():
    weights = named_weights(
        build_network(
            Recipe(architecture="convolutional", filters=64, hidden_units=20), Lattice("square", 4), 20
        )
    )
    ours = initial_weights(
        {name: weight.shape for name, weight in weights.items()}, [np.random.default_rng(0)]
    )
    for name, weight in weights.items():
        # The largest of 256 or more uniform numbers misses the limit by 5% once in 500,000 times.
        assert np.abs(ours[name]).max() == pytest.approx(np.abs(weight.numpy()).max(), rel=0.05)


def test_translation_invariant_example_fails_the_gauge_test(samples, tmp_path):
    ferro, gauged = (train_block(samples, RECIPES["pooled"], gauges, [0, 1], seed=1) for gauges in (0, 1))
    drop = statistics.accuracy_drop(score([ferro]), score([gauged]))
    assert drop.value > 3 * drop.error
    assert np.array_equal(train_block(samples, RECIPES["pooled"], 1, [0], seed=1).loss[0], gauged.loss[0])

    folder = stored(tmp_path, gauged, RECIPES["pooled"])
    model = ig.load_model(folder, 1, build=runpy.run_path(POOLED)["build"])
    assert np.array_equal(predict(model, samples, gauged.gauges[1]), gauged.prediction[1])
    with pytest.raises(ValueError, match="pass its function"):
        ig.load_model(folder, 1)


def own_network(tmp_path, body, **options):
    (tmp_path / "net.py").write_text(
        f"from keras import Input, Sequential, layers\ndef build(size, classes):\n    return {body}\n"
    )
    return Recipe(architecture=f"{tmp_path}/net.py:build", **options)


def test_a_users_network_is_traced_once_and_each_trial_starts_afresh(samples):
    traces = []

    def count(spins):
        traces.extend([spins.shape] * (not tf.executing_eagerly()))
        return spins

    def build(size, classes):
        steps = [layers.Lambda(count, lambda shape: shape), layers.Flatten(), layers.Dense(4, "relu")]
        return keras.Sequential(
            [*steps, layers.BatchNormalization(), layers.Dropout(0.2), layers.Dense(classes)]
        )

    recipe = Recipe(architecture="mine.py:build", epochs=1)
    alone = train_block(samples, recipe, 1, [3], seed=1, build=build)
    for_one = len(traces)
    block = train_block(samples, recipe, 1, range(4), seed=1, build=build)
    assert len(traces) == 2 * for_one > 0
    for name, weights in block.weights.items():
        np.testing.assert_array_equal(weights[3], alone.weights[name][0])


def test_logits_and_probabilities_train_alike(samples, tmp_path):
    body = "Sequential([layers.Flatten(), layers.Dense(4, 'relu'), layers.Dense(classes, {})])"
    losses = [
        train_block(samples, own_network(tmp_path, body.format(last), epochs=2), 1, [0], 1).loss
        for last in (None, "'softmax'")
    ]
    np.testing.assert_allclose(*losses, rtol=1e-4)


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("None", {}, "must return a keras.Model, not NoneType"),
        ("Sequential([layers.Flatten(), layers.Dense(2)])", {}, r"to \(None, 3\), but returns \(None, 2\)"),
        ("Sequential([layers.Dense(classes)])", {}, r"but returns \(None, 7, 7, 3\)"),
        (
            "Sequential([Input((28, 28, 1)), layers.Flatten(), layers.Dense(3)])",
            {},
            r"\(None, 7, 7, 1\).*refuses",
        ),
        ("Sequential([layers.Flatten(), layers.Dense(3)])", {"l2": {"hiden": 1}}, "l2.hiden names no layer"),
    ],
)
def test_a_network_of_the_wrong_kind_is_refused(tmp_path, body, options, message):
    with pytest.raises(ValueError, match=message):
        build_network(own_network(tmp_path, body, **options), Lattice("square", 7), 3)


def test_a_block_owes_nothing_to_those_trained_before_it(samples):
    recipe = RECIPES["dense"].model_copy(update={"epochs": 1})
    trainings = Trainings(samples, recipe, seed=1)
    for gauges, trials in ((2, [4, 5]), (0, [2, 3])):
        trainings.block(gauges, trials)
    later, alone = trainings.block(1, [4, 5]), train_block(samples, recipe, 1, [4, 5], seed=1)
    np.testing.assert_equal(later.weights, alone.weights)
    np.testing.assert_equal(later.prediction, alone.prediction)


def test_memory_does_not_grow_as_the_square_of_the_temperatures(samples):
    many, recipe = samples * 30, Recipe(architecture="dense", epochs=1, batch_size=4096)
    trainings = Trainings(many, recipe, seed=1)
    tracemalloc.start()
    block = trainings.block(1, range(1, 65))
    peak, _ = tracemalloc.get_traced_memory()[1], tracemalloc.stop()
    assert peak < 4 * block.prediction.size * len(many) / 2  # half of all logits
