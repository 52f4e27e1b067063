"""The one training routine: Keras's Adam on the sum of the trials' losses.

Adam acts on each entry by itself, so trials that share a variable stay independent.
"""

from collections.abc import Iterator
from typing import Any, Protocol

import keras
import numpy as np
import tensorflow as tf

from isinglass.gauge.gauges import Examples
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.results import Floats, Integers

_EVALUATION_BATCH = 256


class Learner(Protocol):
    """One or more trials. Batches of ferromagnetic spins have the shape (gauge, share, row, column)."""

    trials: int
    jit_compile: bool
    variables: list[tuple[str, keras.Variable]]  # under the plain network's names, which may repeat

    def losses(self, spins: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]: ...

    def outputs(self, spins: tf.Tensor) -> tuple[tf.Tensor | None, tf.Tensor]: ...

    def plain_weights(self) -> dict[str, Floats]: ...


def steps_per_epoch(examples: Examples, recipe: Recipe) -> int:
    return -(-len(examples.label) // recipe.batch_size)


def batch_order(examples: Examples, recipe: Recipe, rng: np.random.Generator) -> Iterator[Integers]:
    """For each epoch, sample positions of shape (step, gauge, share).

    Each gauge has an equal share of every batch, and goes through its samples in one shuffled pass
    after another. All batches are full, so one compiled step serves them all.
    """
    pools, steps = examples.shares, steps_per_epoch(examples, recipe)
    needed = steps * max(1, min(recipe.batch_size, len(examples.label)) // len(pools))
    queues = [pool[:0] for pool in pools]
    for _ in range(recipe.epochs):
        for index, pool in enumerate(pools):
            while len(queues[index]) < needed:
                queues[index] = np.concatenate([queues[index], rng.permutation(pool)])
        yield np.stack([queue[:needed].reshape(steps, -1) for queue in queues], axis=1).astype(np.int32)
        queues = [queue[needed:] for queue in queues]


def _rate(recipe: Recipe, weight: str) -> float:
    return recipe.layer_rates.get(
        weight, recipe.layer_rates.get(weight.rpartition(".")[0], recipe.learning_rate)
    )


def _l2(recipe: Recipe, weight: str) -> float:
    """A layer's entry stands for its kernel alone, like Keras's kernel_regularizer."""
    layer, _, kind = weight.rpartition(".")
    return recipe.l2.get(weight, recipe.l2.get(layer, 0.0) if kind.endswith("kernel") else 0.0)


class Trainer:
    def __init__(self, learner: Learner, examples: Examples, recipe: Recipe) -> None:
        self._learner, self._recipe = learner, recipe
        self._spins, self._labels = tf.constant(examples.spins), tf.constant(examples.label)
        self._steps = recipe.epochs * steps_per_epoch(examples, recipe)
        self._trainable = [(name, weight) for name, weight in learner.variables if weight.trainable]
        adams = {id(weight): self._adam(name) for name, weight in self._trainable}
        self._optimizer = keras.optimizers.MultiOptimizer(lambda weight: adams[id(weight)])
        self._optimizer.build([weight for _, weight in self._trainable])
        self._epoch = tf.function(self._run_steps, jit_compile=learner.jit_compile, autograph=False)

    def run_epoch(self, batches: Integers) -> Floats:
        """Take one step for each batch of positions. Returns each trial's mean cross-entropy."""
        return self._epoch(self._spins, self._labels, batches).numpy()

    def _adam(self, name: str) -> keras.optimizers.Adam:
        rate = _rate(self._recipe, name)
        cosine = keras.optimizers.schedules.CosineDecay(rate, self._steps)
        return keras.optimizers.Adam(cosine if self._recipe.cosine_decay else rate)

    def _run_steps(self, spins: tf.Tensor, labels: tf.Tensor, batches: tf.Tensor) -> tf.Tensor:
        def add_step(step: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            batch = batches[step]
            return step + 1, total + self._step(
                tf.gather(spins, batch), tf.gather(labels, tf.reshape(batch, [-1]))
            )

        start = (tf.constant(0), tf.zeros(self._learner.trials))
        _, total = tf.while_loop(
            lambda step, _: step < batches.shape[0], add_step, start, parallel_iterations=1
        )
        return total / batches.shape[0]

    def _step(self, spins: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            losses, own_penalty = self._learner.losses(spins, labels)
            total = tf.reduce_sum(losses) + own_penalty
        weights = [weight for _, weight in self._trainable]
        # A user's network may have a weight that it never reads.
        gradients = tape.gradient(total, [weight.value for weight in weights], unconnected_gradients="zero")
        for position, (name, weight) in enumerate(self._trainable):
            if strength := _l2(self._recipe, name):
                # The derivative of λ·Σw², which spares a pass over the weights to sum the penalty itself.
                gradients[position] += 2 * strength * self._ramp(self._optimizer.iterations) * weight
        self._optimizer.apply(gradients, weights)
        return losses

    def _ramp(self, step: keras.Variable) -> tf.Tensor | float:
        length = self._recipe.l2_ramp * self._steps
        return tf.minimum(tf.cast(step, tf.float32) / length, 1.0) if length else 1.0


def evaluate(learner: Learner, examples: Examples) -> tuple[Floats | None, Integers]:
    """The hidden inputs (trial, sample, unit), if the learner has any, and the predictions (trial, sample)."""
    shares = examples.shares
    longest = max(map(len, shares))
    table = np.stack([np.resize(share, longest) for share in shares])  # short shares repeat a sample
    batches = np.array_split(table, min(longest, -(-table.size // _EVALUATION_BATCH)), axis=1)
    hidden: list[Any] = []
    predictions = []
    for batch in batches:
        inputs, scores = learner.outputs(tf.constant(examples.spins[batch]))
        hidden.append(inputs)
        predictions.append(np.argmax(scores, axis=1).astype(np.uint8))
    _, in_order = np.unique(np.concatenate([batch.ravel() for batch in batches]), return_index=True)
    prediction = np.concatenate(predictions, axis=-1)[:, in_order]
    return None if hidden[0] is None else np.concatenate(hidden, axis=-1).swapaxes(1, 2)[
        :, in_order
    ], prediction
