"""The one training routine: Keras's Adam on the sum of the trials' losses.

Adam acts on each entry by itself, so trials that share a variable stay independent.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import keras
import numpy as np
import tensorflow as tf

from isinglass.gauge.gauges import Examples
from isinglass.gauge.recipe import Recipe, layer_of
from isinglass.gauge.results import Floats, Integers

_EVALUATION_BATCH = 256


class Learner(Protocol):
    """One or more trials. Batches of ferromagnetic spins have the shape (gauge, share, *lattice)."""

    trials: int
    jit_compile: bool
    variables: list[tuple[str, keras.Variable]]  # under the plain network's names, which may repeat

    def losses(self, spins: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]: ...

    def outputs(self, spins: tf.Tensor) -> tuple[tf.Tensor | None, tf.Tensor]: ...

    def plain_weights(self) -> dict[str, Floats]: ...


def traced(function: Callable[..., Any], *like: Any, jit_compile: bool = False) -> Callable[..., Any]:
    """A graph for arguments like these. A bare tf.function would warn of retracing after a few blocks."""
    specs = (tf.TensorSpec(each.shape, each.dtype) for each in like)
    return tf.function(function, jit_compile=jit_compile, autograph=False).get_concrete_function(*specs)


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


def _entry(by_layer: Mapping[str, float], weight: str, default: float) -> float:
    return by_layer.get(weight, by_layer.get(layer_of(weight), default))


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
        batches = next(batch_order(examples, recipe, np.random.default_rng(0)))  # for its shape
        self._epoch = traced(
            self._run_steps, self._spins, self._labels, batches, jit_compile=learner.jit_compile
        )

    def run_epoch(self, batches: Integers) -> Floats:
        """Take one step for each batch of positions. Returns each trial's mean cross-entropy."""
        return self._epoch(self._spins, self._labels, batches).numpy()

    def restart(self) -> None:
        """Forget the steps taken, for the learner's next trials."""
        for variable in self._optimizer.variables:
            variable.assign(tf.zeros(variable.shape, variable.dtype))

    def _adam(self, name: str) -> keras.optimizers.Adam:
        recipe = self._recipe
        rate = _entry(recipe.layer_rates, name, recipe.learning_rate)
        rising = int(_entry(recipe.warmup, name, 0.0) * self._steps)
        schedule = keras.optimizers.schedules.CosineDecay(
            0.0 if rising else rate,
            self._steps - rising,
            alpha=0.0 if recipe.cosine_decay else 1.0,
            warmup_target=rate if rising else None,
            warmup_steps=rising,
        )
        return keras.optimizers.Adam(schedule, beta_2=recipe.beta_2)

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


class Evaluator:
    """Runs a learner on the same examples, as often as its weights change."""

    def __init__(self, learner: Learner, examples: Examples) -> None:
        shares, self._spins = examples.shares, examples.spins
        longest = max(map(len, shares))
        steps = min(longest, -(-longest * len(shares) // _EVALUATION_BATCH))
        # Some samples repeat, so that all batches have one shape.
        padded = [np.resize(share, (steps, -(-longest // steps))) for share in shares]
        self._batches = np.stack(padded, axis=1)
        _, self._in_order = np.unique(self._batches, return_index=True)
        self._outputs = traced(
            learner.outputs, self._spins[self._batches[0]], jit_compile=learner.jit_compile
        )

    def __call__(self, read: Callable[[Floats], np.ndarray] = np.asarray) -> tuple[Floats | None, np.ndarray]:
        """The hidden inputs (trial, sample, unit), if the learner has any, and the logits (trial, sample, class).

        `read` takes each batch's logits (trial, class, sample) to what is kept of them, on the same three axes.
        """
        outputs = (self._outputs(self._spins[batch]) for batch in self._batches)
        hidden, kept = zip(*((inputs, read(logits.numpy())) for inputs, logits in outputs), strict=True)
        return None if hidden[0] is None else self._joined(hidden), self._joined(kept)

    def _joined(self, parts: Sequence[tf.Tensor]) -> Floats:
        return np.concatenate(parts, axis=-1).swapaxes(1, 2)[:, self._in_order]
