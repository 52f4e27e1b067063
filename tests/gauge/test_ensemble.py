"""The ensemble against its definition: the plain Keras network on explicitly gauged spins."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from isinglass.gauge.ensemble import Ensemble
from isinglass.gauge.gauges import Examples, draw_gauges
from isinglass.gauge.networks import build_network, named_weights
from isinglass.gauge.plain import PlainTrial
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.trainer import Evaluator, Trainer, batch_order
from isinglass.ising.lattice import Lattice

TRIALS, CLASSES = 3, 4


def setting(recipe, size, gauges, samples, lattice="square"):
    """A plain network, and random weights, gauges and examples for three trials."""
    lattice = Lattice(lattice, size)
    rng, model = np.random.default_rng(size + gauges), build_network(recipe, lattice, CLASSES)
    weights = {
        name: rng.normal(0, 0.25, (TRIALS, *weight.shape)).astype(np.float32)
        for name, weight in named_weights(model).items()
    }
    patterns = np.stack([draw_gauges(1, trial, gauges, lattice) for trial in range(TRIALS)])
    spins = rng.choice(np.array([-1, 1], np.int8), (samples, *lattice.shape))
    labels = rng.integers(CLASSES, size=samples, dtype=np.int32)
    return model, weights, patterns, Examples(spins, labels, np.arange(samples) % max(gauges, 1))


def gauged(examples, pattern):
    return (examples.spins * pattern[examples.gauge_index])[..., None].astype(np.float32)


@pytest.mark.parametrize(
    ("architecture", "units"), [("dense", 3), ("convolutional", 2), ("convolutional", 4)]
)
@pytest.mark.parametrize(("gauges", "size"), [(0, 5), (1, 2), (1, 6), (2, 5), (3, 2), (3, 6)])
def test_outputs_and_gradients_equal_the_plain_networks(architecture, units, gauges, size):
    recipe = Recipe(architecture=architecture, hidden_units=units, filters=3)
    model, weights, patterns, examples = setting(recipe, size, gauges, samples=12)
    ensemble, batch = Ensemble(weights, patterns), np.stack(examples.shares)
    hidden, logits = Evaluator(ensemble, examples)()
    with tf.GradientTape() as tape:
        losses, _ = ensemble.losses(
            tf.constant(examples.spins[batch]), tf.constant(examples.label[batch.ravel()])
        )
    # Stored in the variables, the gradients come back in the plain network's layout.
    variables = [variable for _, variable in ensemble.variables]
    for variable, gradient in zip(
        variables, tape.gradient(losses, [v.value for v in variables]), strict=True
    ):
        variable.assign(gradient)

    probe = keras.Model(model.input, [model.get_layer("hidden").output, model.output])
    for trial in range(TRIALS):
        model.set_weights([values[trial] for values in weights.values()])
        with tf.GradientTape() as tape:
            plain_hidden, probabilities = probe(gauged(examples, patterns[trial]))
            loss = keras.losses.SparseCategoricalCrossentropy()(examples.label, probabilities)
        np.testing.assert_allclose(hidden[trial], plain_hidden, atol=1e-5)
        np.testing.assert_allclose(tf.nn.softmax(logits[trial]), probabilities, atol=1e-5)
        assert float(losses[trial]) == pytest.approx(float(loss), abs=1e-5)
        for ours, plain in zip(
            ensemble.plain_weights().values(), tape.gradient(loss, model.weights), strict=True
        ):
            np.testing.assert_allclose(ours[trial], plain, atol=2e-6)


class RampedL2(keras.regularizers.Regularizer):
    def __init__(self, strength, optimizer, length):
        self.strength, self.optimizer, self.length = strength, optimizer, length

    def __call__(self, weight):
        share = keras.ops.minimum(keras.ops.cast(self.optimizer.iterations, "float32") / self.length, 1)
        return share * self.strength * keras.ops.sum(weight**2)


def fit_plainly(model, recipe, spins, labels, steps):
    """Keras's own fit, regularisers and optimisers, on batches in the given order."""

    def adam(rate, rising=0):
        def rate_now():
            step = keras.ops.cast(optimizer.iterations, "float32")
            falling = (1 + keras.ops.cos(np.pi * (step - rising) / (steps - rising))) / 2
            later = falling if recipe.cosine_decay else 1.0
            return rate * keras.ops.where(step < rising, step / max(rising, 1), later)

        return keras.optimizers.Adam(rate_now, beta_2=recipe.beta_2)

    default = adam(recipe.learning_rate)
    special = {
        f".*{layer}/.*": adam(rate, steps * recipe.warmup.get(layer, 0))
        for layer, rate in recipe.layer_rates.items()
    }
    for layer, strength in recipe.l2.items():
        ramped = RampedL2(strength, default, recipe.l2_ramp * steps)
        model.get_layer(layer).kernel.regularizer = (
            ramped if recipe.l2_ramp else keras.regularizers.L2(strength)
        )
    optimizer = keras.optimizers.MultiOptimizer(keras.optimizers.OptimizerMap(default, special))
    model.compile(optimizer, "sparse_categorical_crossentropy", jit_compile=False)
    model.fit(spins, labels, batch_size=recipe.batch_size, shuffle=False, verbose=0)


@pytest.mark.parametrize(
    ("gauges", "options"),
    [
        (1, {"architecture": "dense", "l2": {"hidden": 0.1}}),
        (
            2,
            {
                "architecture": "convolutional",
                "hidden_units": 2,
                "layer_rates": {"output": 0.05},
                "cosine_decay": True,
                "warmup": {"output": 0.25},
                "beta_2": 0.9,
                "l2": {"hidden": 0.1, "filters": 0.2},
                "l2_ramp": 0.5,
            },
        ),
    ],
)
def test_a_trial_follows_keras_fit_over_twelve_steps(gauges, options):
    recipe = Recipe(epochs=2, batch_size=8, learning_rate=0.01, **options)
    model, weights, patterns, examples = setting(recipe, 5, gauges, samples=48)
    start = [values[1] for values in weights.values()]
    alone, fresh = (build_network(recipe, Lattice("square", 5), CLASSES) for _ in range(2))
    for network in (model, fresh):
        network.set_weights(start)
    epochs = list(batch_order(examples, recipe, np.random.default_rng(1)))
    order = np.ravel(epochs)
    fit_plainly(model, recipe, gauged(examples, patterns[1])[order], examples.label[order], steps=12)

    for learner, position in ((Ensemble(weights, -patterns[::-1]), 1), (PlainTrial(alone, patterns[:1]), 0)):
        trainer = Trainer(learner, examples, recipe)
        trainer.run_epoch(epochs[1])  # a restart must forget this
        learner.restart(*((weights, patterns) if position else (fresh, patterns[1:2])))
        trainer.restart()
        for batches in epochs:
            trainer.run_epoch(batches)
        for ours, plain, before in zip(
            learner.plain_weights().values(), model.get_weights(), start, strict=True
        ):
            assert np.abs(plain - before).max() > 0.01
            np.testing.assert_allclose(ours[position], plain, atol=5e-5)


def test_evaluation_keeps_the_order_of_uneven_shares_across_batches():
    model, weights, patterns, examples = setting(Recipe(architecture="dense"), 4, 3, 700, "cubic")
    model.set_weights([values[2] for values in weights.values()])
    hidden = keras.Model(model.input, model.get_layer("hidden").output)(gauged(examples, patterns[2]))
    np.testing.assert_allclose(Evaluator(Ensemble(weights, patterns), examples)()[0][2], hidden, atol=1e-5)
