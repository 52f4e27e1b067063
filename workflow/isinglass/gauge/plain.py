"""One trial of any Keras network, trained on explicitly gauged spins."""

import keras
import numpy as np
import tensorflow as tf

from isinglass.gauge.networks import named_weights
from isinglass.gauge.results import Floats
from isinglass.ising.lattice import Spins


class PlainTrial:
    """The interface of an Ensemble with a single trial."""

    trials = 1
    jit_compile = False  # on a CPU, XLA's convolutions are several times slower than TensorFlow's own

    def __init__(self, model: keras.Model, gauges: Spins) -> None:
        self._model, self._gauges = model, tf.constant(gauges[:, None])
        self.variables = list(named_weights(model).items())
        # Keras models end either in a softmax or in logits, and only their output tells which.
        scores = np.asarray(self._scores(tf.ones_like(self._gauges), training=False))
        self._from_logits = not ((scores >= 0).all() and np.allclose(scores.sum(axis=1), 1, atol=1e-4))

    def plain_weights(self) -> dict[str, Floats]:
        return {name: variable.numpy()[None] for name, variable in self.variables}

    def losses(self, spins: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        scores = self._scores(spins, training=True)
        per_sample = keras.ops.sparse_categorical_crossentropy(labels, scores, from_logits=self._from_logits)
        return tf.reduce_mean(per_sample)[None], sum(self._model.losses, tf.zeros(()))

    def outputs(self, spins: tf.Tensor) -> tuple[None, tf.Tensor]:
        return None, tf.transpose(self._scores(spins, training=False))[None]

    def _scores(self, spins: tf.Tensor, training: bool) -> tf.Tensor:
        gauged = tf.reshape(spins * self._gauges, (-1, *spins.shape[2:], 1))
        return self._model(tf.cast(gauged, tf.float32), training=training)
