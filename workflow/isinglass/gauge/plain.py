"""One trial at a time of any Keras network, on explicitly gauged spins."""

import keras
import numpy as np
import tensorflow as tf

from isinglass.gauge.networks import named_weights
from isinglass.gauge.results import Floats
from isinglass.ising.lattice import Spins


def returns_logits(model: keras.Model, shape: tuple[int, ...]) -> bool:
    """Keras models end either in a softmax or in logits, and only their output tells which."""
    scores = np.asarray(model(np.ones((1, *shape, 1), np.float32), training=False))
    return not ((scores >= 0).all() and np.allclose(scores.sum(), 1, atol=1e-4))


class PlainTrial:
    """The interface of an Ensemble with a single trial."""

    trials = 1
    jit_compile = False  # on a CPU, XLA's convolutions are several times slower than TensorFlow's own

    def __init__(self, model: keras.Model, gauges: Spins) -> None:
        self._model, self._gauges = model, tf.Variable(gauges[0, :, None], trainable=False)
        self.variables = list(named_weights(model).items())
        self._from_logits = returns_logits(model, gauges.shape[2:])

    def restart(self, fresh: keras.Model, gauges: Spins) -> None:
        """Take over another model's weights and random states, so that nothing is traced again."""
        if [own.shape for own in self._model.variables] != [new.shape for new in fresh.variables]:
            raise ValueError(
                "the function must build the same network at every call, but its weights' shapes changed"
            )
        if {*map(id, self._model.trainable_weights)} & {*map(id, fresh.trainable_weights)}:
            raise ValueError(
                "the function must build new layers at every call, or a trial would inherit the last one's"
            )
        for own, new in zip(self._model.variables, fresh.variables, strict=True):
            own.assign(new.value)
        self._gauges.assign(gauges[0, :, None])

    def plain_weights(self) -> dict[str, Floats]:
        return {name: variable.numpy()[None] for name, variable in self.variables}

    def losses(self, spins: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        scores = self._scores(spins, training=True)
        per_sample = keras.ops.sparse_categorical_crossentropy(labels, scores, from_logits=self._from_logits)
        return tf.reduce_mean(per_sample)[None], sum(self._model.losses, tf.zeros(()))

    def outputs(self, spins: tf.Tensor) -> tuple[None, tf.Tensor]:
        scores = self._scores(spins, training=False)
        return None, tf.transpose(scores if self._from_logits else tf.math.log(scores))[None]

    def _scores(self, spins: tf.Tensor, training: bool) -> tf.Tensor:
        gauged = tf.reshape(spins * self._gauges, (-1, *spins.shape[2:], 1))
        return self._model(tf.cast(gauged, tf.float32), training=training)
