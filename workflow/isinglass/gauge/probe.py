"""The couplings that a network has in mind, read out on uniformly random spins. Nothing here sees Γ or data.

Let f be the logits weighted by a ramp from the hottest class to the coldest. Over random spins, the mean of
sⱼ·∂f/∂sᵢ is the coupling of i and j in f: positive if the network finds the pair colder when it is aligned.

A network that sums over the whole lattice has gradients in a few directions only, and by itself that mean
would need several samples for each site. But the matrix M of these means is symmetric. So for a projection P
onto those directions, the symmetric part of PM − MP is pure noise, and adding it cancels the noise of M.
"""

from collections.abc import Iterable
from functools import cache, partial

import keras
import numpy as np
import tensorflow as tf

from isinglass.gauge.ensemble import roll
from isinglass.gauge.plain import returns_logits
from isinglass.gauge.results import Floats
from isinglass.gauge.trainer import traced
from isinglass.ising.lattice import Lattice
from isinglass.seeds import generator, random_signs

_BATCH, _MOST_ROUNDS, _DIRECTIONS = 128, 32, 16
# Sampling ends when two independent halves agree on this share of the bonds.
_SETTLED = 0.98
_UNIT, _JITTER = 64, 8


class Probe:
    """Traced once for a model, and called whenever that has taken another trial's weights."""

    def __init__(self, model: keras.Model, lattice: Lattice, seed: int) -> None:
        self._model, self._lattice = model, lattice
        self._from_logits = returns_logits(model, lattice.shape)
        self._spins = cache(partial(_random_spins, seed, lattice.sites))  # every trial sees the same
        self._pilot = self._spins(0)
        self._gradients = traced(self._input_gradients, self._pilot)
        gradients = self._gradients(self._pilot)
        self._directions = traced(_main_directions, gradients)
        self._sums = traced(
            self._bond_sums, self._pilot, gradients, self._directions(gradients), jit_compile=True
        )

    def __call__(self) -> Floats | None:
        """A value for each bond (direction, *lattice.shape), or None if the network has no gradient."""
        pilot = self._gradients(self._pilot)
        if not np.any(pilot):
            return None
        directions, has_bond = self._directions(pilot), self._lattice.has_bond
        halves = np.zeros((2, *has_bond.shape), np.float32)
        for rounds in range(1, _MOST_ROUNDS + 1):
            for half, spins in zip(halves, map(self._spins, (2 * rounds - 1, 2 * rounds)), strict=True):
                half += self._sums(spins, self._gradients(spins), directions).numpy()
            if np.mean((halves[0] * halves[1] > 0)[has_bond]) >= _SETTLED:
                break
        return np.nan_to_num(halves.mean(axis=0)) * has_bond / (rounds * _BATCH)

    def _input_gradients(self, spins: tf.Tensor) -> tf.Tensor:
        inputs = tf.cast(spins, tf.float32) / _UNIT
        with tf.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(inputs)
            scores = self._model(tf.reshape(inputs, (_BATCH, *self._lattice.shape, 1)), training=False)
            ramp = np.linspace(-1, 1, scores.shape[1], dtype=np.float32).clip(min=0)
            cold = np.tile(ramp / ramp.sum(), (_BATCH, 1))
            # A difference of cross-entropies, for which Keras finds the logits behind a saturated softmax.
            from_hot, from_cold = (
                keras.ops.categorical_crossentropy(classes, scores, from_logits=self._from_logits)
                for classes in (cold[:, ::-1], cold)
            )
            coldness = from_hot - from_cold
        return tape.gradient(coldness, inputs, unconnected_gradients="zero")

    def _bond_sums(self, spins: tf.Tensor, gradients: tf.Tensor, directions: tf.Tensor) -> tf.Tensor:
        spins, gradients = tf.cast(spins, tf.float32) / _UNIT, _standardised(gradients)
        spins_along, gradients_along = (
            tf.matmul(directions, rows, transpose_b=True) for rows in (spins, gradients)
        )
        noise = spins_along @ gradients - gradients_along @ spins
        return self._across_bonds(spins, gradients) + self._across_bonds(directions, noise)

    def _across_bonds(self, first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
        """Σ (aᵢbⱼ + aⱼbᵢ) over the rows of two matrices (row, site), for each bond ij."""
        a, b = (tf.reshape(rows, (-1, *self._lattice.shape)) for rows in (first, second))
        return tf.stack(
            [
                tf.reduce_sum(a * _shifted(b, step) + _shifted(a, step) * b, axis=0)
                for step in self._lattice.steps
            ]
        )


def _random_spins(seed: int, sites: int, batch: int) -> tf.Tensor:
    """Bytes in units of 1/64, whose lengths vary by an eighth.

    On spins of exactly ±1, a filter that compares two of them sits on the kink of its ReLU. There the
    slightest weight on a third would decide the gradient, and pass for a coupling.
    """
    rng, shape = generator(seed, "probe", batch), (_BATCH, sites)
    lengths = rng.integers(_UNIT - _JITTER, _UNIT + _JITTER, shape, np.int8, endpoint=True)
    return tf.constant(lengths * random_signs(rng, *shape))


def _shifted(maps: tf.Tensor, step: Iterable[int]) -> tf.Tensor:
    for axis, offset in enumerate(step, start=1):
        maps = roll(maps, -offset, axis) if offset else maps
    return maps


def _standardised(gradients: tf.Tensor) -> tf.Tensor:
    """Each sample counts alike, and what all have in common says nothing about a pair."""
    # Behind a saturated unit, the squares would underflow.
    scaled = tf.math.divide_no_nan(gradients, tf.reduce_max(tf.abs(gradients), axis=1, keepdims=True))
    unit = tf.math.l2_normalize(scaled, axis=1)
    return unit - tf.reduce_mean(unit, axis=0)


def _main_directions(gradients: tf.Tensor) -> tf.Tensor:
    """Orthonormal rows near the leading principal components, by one step of the power method."""
    rows = _standardised(gradients)
    mixtures = tf.matmul(rows[:_DIRECTIONS], rows, transpose_b=True) @ rows
    return tf.transpose(tf.linalg.qr(tf.transpose(mixtures)).q)
