"""Many trials of one of the paper's networks as a single model with a leading trial axis.

Two identities turn a whole block's hidden layer into one matrix product with a shared batch.

1. The gauge moves to the weights: sum((Γ⊙S)⊙W) = sum(S⊙(Γ⊙W)).
2. The convolution is linear in six ±1 planes. A filter sees one of 16 patches (a b / c d), and
   ReLU(x) = (x + |x|)/2 is linear plus even, so its response is a sum of 12 monomials: the four spins,
   1, the six pairs and abcd. Shifted back by a site where needed, each is a constant or lies on one
   of the planes a, ab, ac, ad, bc and abcd. A gauge multiplies each plane by the same plane of Γ.

A softmax sees only differences, so training also drops the first hidden unit's column.
"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence

import keras
import numpy as np
import tensorflow as tf

from isinglass.gauge.results import Floats
from isinglass.ising.lattice import Spins

_PATCHES = np.array(list(itertools.product([-1, 1], repeat=4)), np.float32)
_MONOMIALS = ("", "a", "b", "c", "d", "ab", "cd", "ac", "bd", "ad", "bc", "abcd")
# The monomials are orthogonal over the patches, so this takes 16 responses to 12 coefficients.
_PROJECTION = (
    np.stack([_PATCHES[:, ["abcd".index(s) for s in spins]].prod(axis=1) for spins in _MONOMIALS]) / 16
)
_ROWS, _COLUMNS = -2, -1


def roll(maps: tf.Tensor, shift: int, axis: int) -> tf.Tensor:
    """tf.roll, which XLA would compile into a copy of twice the size."""
    size = maps.shape[axis]
    head, tail = tf.split(maps, [size - shift % size, shift % size], axis)
    return tf.concat([tail, head], axis)


def _six_planes(a: tf.Tensor) -> list[tf.Tensor]:
    b, c = roll(a, -1, _COLUMNS), roll(a, -1, _ROWS)
    d = roll(b, -1, _ROWS)
    return [a, a * b, a * c, a * d, b * c, a * b * c * d]


def _side_by_side(planes: Iterable[tf.Tensor]) -> tf.Tensor:
    """Planes (item, row, column) as one matrix with a row for each item."""
    stacked = tf.stack(list(planes), axis=1)
    return tf.reshape(stacked, (stacked.shape[0], -1))


def _plane_weights(filters: tf.Tensor, kernel: tf.Tensor, size: int) -> tuple[list[tf.Tensor], tf.Tensor]:
    """Filters (trial, 2, 2, 1, f) and one hidden unit's kernel (trial, f, site), as that unit's weights on
    each plane (trial, row, column) and its constant (trial)."""
    trials, maps, _ = kernel.shape
    responses = tf.nn.relu(tf.matmul(_PATCHES, tf.reshape(filters, (trials, 4, maps))))
    products = tf.reshape(tf.matmul(tf.matmul(_PROJECTION, responses), kernel), (trials, -1, size, size))
    on = dict(zip(_MONOMIALS, tf.unstack(products, axis=1), strict=True))
    planes = [
        on["a"] + roll(on["b"], 1, _COLUMNS) + roll(on["c"] + roll(on["d"], 1, _COLUMNS), 1, _ROWS),
        on["ab"] + roll(on["cd"], 1, _ROWS),
        on["ac"] + roll(on["bd"], 1, _COLUMNS),
        on["ad"],
        on["bc"],
        on["abcd"],
    ]
    return planes, tf.reduce_sum(on[""], axis=(_ROWS, _COLUMNS))


class Ensemble:
    """Takes and returns weights as the plain network holds them, behind a trial axis.

    A batch is ferromagnetic spins of shape (gauge, share, *lattice). Outputs end in the sample axis,
    which is the one long enough to vectorise.
    """

    jit_compile = True

    def __init__(self, weights: Mapping[str, Floats], gauges: Spins) -> None:
        self.trials, _, *self._shape = gauges.shape
        self._names, self._convolutional = list(weights), "filters.kernel" in weights
        self._small = {name: keras.Variable(weights[name]) for name in weights if name != "hidden.kernel"}
        self._kernels = [keras.Variable(unit) for unit in self._by_unit(weights["hidden.kernel"])]
        self.variables = [*self._small.items(), *(("hidden.kernel", unit) for unit in self._kernels)]
        # Variables, because XLA would spend its compile time folding constants of this size.
        self._gauge_planes = tf.nest.map_structure(
            lambda plane: tf.Variable(plane, trainable=False), self._planes_of_gauges(gauges)
        )

    def restart(self, weights: Mapping[str, Floats], gauges: Spins) -> None:
        """Become as many other trials, without compiling again."""
        for name, variable in self._small.items():
            variable.assign(weights[name])
        for variable, unit in zip(self._kernels, self._by_unit(weights["hidden.kernel"]), strict=True):
            variable.assign(unit)
        tf.nest.map_structure(
            lambda variable, plane: variable.assign(plane), self._gauge_planes, self._planes_of_gauges(gauges)
        )

    def plain_weights(self) -> dict[str, Floats]:
        kernel = np.stack(
            [unit.numpy().swapaxes(1, 2).reshape(self.trials, -1) for unit in self._kernels], axis=-1
        )
        return {name: self._small[name].numpy() if name in self._small else kernel for name in self._names}

    def losses(self, spins: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Each trial's mean cross-entropy, and the penalty that the layers add by themselves."""
        first, *others = self._kernels
        differences = self._products(spins, [unit - first for unit in others])
        logits = self._logits(self._with_bias([tf.zeros_like(differences[0]), *differences]))
        truth = tf.one_hot(labels, logits.shape[1], axis=0)
        true_logits = tf.linalg.matvec(tf.reshape(logits, (self.trials, -1)), tf.reshape(truth, [-1]))
        normalisers = tf.reduce_sum(tf.reduce_logsumexp(logits, axis=1), axis=1)
        return (normalisers - true_logits) / labels.shape[0], tf.zeros(())

    def outputs(self, spins: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The hidden softmax's input (trial, unit, sample) and the output logits (trial, class, sample)."""
        hidden = self._with_bias(self._products(spins, [unit.value for unit in self._kernels]))
        return hidden, self._logits(hidden)

    def _by_unit(self, kernel: Floats) -> Floats:
        """An array (trial, filter, site) for each hidden unit: slicing a joint one costs passes over memory."""
        return kernel.reshape(self.trials, math.prod(self._shape), -1, kernel.shape[-1]).transpose(3, 0, 2, 1)

    def _planes_of_gauges(self, gauges: Spins) -> list[list[tf.Tensor]]:
        return [self._planes(tf.constant(gauge, tf.float32)) for gauge in gauges.swapaxes(0, 1)]

    def _planes(self, spins: tf.Tensor) -> list[tf.Tensor]:
        return _six_planes(spins) if self._convolutional else [spins]

    def _on_planes(self, kernel: tf.Tensor) -> tuple[list[tf.Tensor], tf.Tensor]:
        if self._convolutional:
            return _plane_weights(self._small["filters.kernel"].value, kernel, self._shape[0])
        return [tf.reshape(kernel, (self.trials, *self._shape))], tf.zeros(self.trials)

    def _products(self, spins: tf.Tensor, kernels: Sequence[tf.Tensor]) -> list[tf.Tensor]:
        """For each kernel, its weighted sum (trial, sample) of the gauged spins or of their feature maps."""
        units, constants = zip(*map(self._on_planes, kernels), strict=True)
        shares = []
        for share, gauge in zip(tf.unstack(spins), self._gauge_planes, strict=True):
            # Gauging before joining keeps XLA from fusing the multiplication into a slower matrix product.
            gauged = tf.concat([_side_by_side(map(tf.multiply, unit, gauge)) for unit in units], axis=0)
            features = tf.cast(_side_by_side(self._planes(share)), tf.float32)
            shares.append(tf.matmul(features, gauged, transpose_b=True))
        return tf.split(tf.transpose(tf.concat(shares, axis=0) + tf.concat(constants, axis=0)), len(kernels))

    def _with_bias(self, products: list[tf.Tensor]) -> tf.Tensor:
        stacked = tf.stack(products, axis=1)
        return stacked if self._convolutional else stacked + self._small["hidden.bias"][..., None]

    def _logits(self, hidden: tf.Tensor) -> tf.Tensor:
        odds = tf.exp(hidden - tf.stop_gradient(tf.reduce_max(hidden, axis=1, keepdims=True)))
        activations = odds / tf.reduce_sum(odds, axis=1, keepdims=True)
        mixed = tf.matmul(self._small["output.kernel"].value, activations, transpose_a=True)
        return mixed + self._small["output.bias"][..., None]
