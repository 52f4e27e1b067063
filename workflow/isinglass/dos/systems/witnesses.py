"""Configurations far out in the tails, found by descent on the margins. Their levels must exist.

A walk on E is blind wherever no single flip changes a sign. The margins are never flat, so they lead across.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Flags, Signs
from isinglass.dos.systems.forward import SCALED_LENGTH, Classifier, blocks
from isinglass.seeds import random_signs

_STARTS = 8
_MOST_STEPS = 64
_MOST_POINTS = 256
_MOST_PRODUCTS = 2**32
_MARGINS = np.array([0, 0.1, 0.3, 1] * (_STARTS // 4))[:, None]


def witnesses(classifier: Classifier, products: int, random: np.random.Generator) -> Iterator[Signs]:
    """Networks that fit the labels well, their negations, and some on the way to each from a random one.

    The descents and the ways are each cut short at about so many `products` of a weight and an input.
    """
    shape, products = classifier.shape, min(products, _MOST_PRODUCTS)
    steps = products // (2 * _STARTS * classifier.patterns.size * shape.outputs)
    descend = partial(_descend, classifier.scaled, int(np.clip(steps, 1, _MOST_STEPS)), random)
    if shape.classes == 2:
        fits = descend(classifier.targets == 1)[:, None]
        outputs = np.ones((1, 1), np.int8)
    else:  # each hidden unit tells one class from the rest, and votes for that class
        ranks = range(min(shape.classes, shape.hidden))
        fits = np.stack([descend(classifier.targets == rank) for rank in ranks], axis=1)
        outputs = 2 * np.eye(len(ranks), shape.classes, dtype=np.int8) - 1
    cost = shape.patterns * shape.weight_count * 2 * len(fits)
    points = max(1, min(products // cost, _MOST_POINTS, shape.weight_count))
    for fit in fits:
        roles = np.arange(shape.hidden) % len(fit)
        end = np.append(fit[roles], outputs[roles])[None] if shape.hidden else fit
        start, turn = random_signs(random, *end.shape), random.random(end.shape)
        for block in blocks(points, shape.weight_count):
            way = np.where(turn < np.linspace(1, 0, points, endpoint=False)[block, None], end, start)
            yield from (way, np.where(classifier.last_layer, -way, way))


def _descend(scaled: NDArray[np.int16], steps: int, random: np.random.Generator, positive: Flags) -> Signs:
    """Hebb's vector, and the best perceptron of each of several descents on the shortfall of the margins.

    A descent adds patterns whose margin is too small to a sum of patterns, whose signs are the weights.
    """
    patterns = scaled * np.where(positive, 1, -1).astype(np.int8)[:, None]
    wanted = _MARGINS * SCALED_LENGTH
    sums = np.zeros((_STARTS, patterns.shape[1]))
    best, fewest = np.ones(sums.shape, np.int8), np.full(_STARTS, np.inf)
    lacking = np.ones((_STARTS, len(patterns)), bool)
    for step in range(steps):
        for block in blocks(*patterns.shape):
            sums += lacking[:, block].astype(np.float64) @ patterns[block]
        weights = np.where(sums < 0, -1.0, 1.0)
        if step == 0:
            hebb = weights[:1].astype(np.int8)
        margins = np.concatenate([weights @ patterns[block].T for block in blocks(*patterns.shape)], axis=1)
        errors = (margins <= 0).sum(axis=1)
        better = errors < fewest
        best[better], fewest[better] = weights[better], errors[better]
        lacking = (margins <= wanted) & (random.random(margins.shape) < 0.5)
    return np.concatenate([hebb, best])
