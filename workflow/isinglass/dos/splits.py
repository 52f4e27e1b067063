"""A network's weights in two parts whose contributions add, so that enumeration is a table of sums.

Each part gives *margins* as (configuration, pattern, rival). A pattern is misclassified exactly when, for
some rival, the sum of the two parts' margins is negative. The last weight is always in the high part.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Counts, Signs
from isinglass.dos.systems.forward import Classifier

_LOW_FEATURES = 14


@dataclass(frozen=True)
class Split:
    """The margins take whole configurations, with 0 for the weights of the other part."""

    low: Counts  # positions in a configuration
    high: Counts
    low_margins: Callable[[Signs], NDArray]
    high_margins: Callable[[Signs], NDArray]
    rivals: int


def split(classifier: Classifier) -> Split:
    return {0: _by_features, 1: _around_one_unit}.get(classifier.shape.hidden, _by_units)(classifier)


def _low_features(features: int) -> int:
    """Both parts are tabulated, so a small problem is cut in the middle."""
    return min(_LOW_FEATURES, features - 1, max(7, features // 2))


def _by_features(classifier: Classifier) -> Split:
    """The margin is σW·ξ, less 1 where a tie would lose."""
    low, high = np.split(np.arange(classifier.shape.features), [_low_features(classifier.shape.features)])
    signs = (2 * classifier.targets - 1).astype(np.int8)

    def margins(weights: Signs, handicap: NDArray | int) -> NDArray:
        return (classifier.fields(weights) * signs - handicap)[..., None]

    return Split(low, high, partial(margins, handicap=0), partial(margins, handicap=signs < 0), 1)


def _around_one_unit(classifier: Classifier) -> Split:
    """The output weights say whether each pattern may have the unit at −1 (rival 0) or at +1 (rival 1)."""
    shape, beyond = classifier.shape, classifier.largest_field + 1
    low, high = np.split(np.arange(shape.weight_count), [_low_features(shape.features + 1)])

    def low_margins(weights: Signs) -> NDArray:
        return classifier.fields(weights[:, : shape.features])[..., None] * [1, -1]

    def high_margins(weights: Signs) -> NDArray:
        scores = weights[:, None, shape.features :, None] * np.array([-1, 1], np.int8)
        answers = scores.argmax(axis=2) if shape.classes > 2 else scores[:, :, 0] > 0
        return np.where(answers == classifier.targets[:, None], beyond, low_margins(weights) - [0, 1])

    return Split(low, high, low_margins, high_margins, 2)


def _by_units(classifier: Classifier) -> Split:
    """The lead of the right class over each other one, less 1 where it would lose a tie."""
    shape, targets = classifier.shape, classifier.targets[:, None]
    units = np.concatenate(
        [np.arange(shape.hidden).repeat(count) for count in (shape.features, shape.outputs)]
    )
    rivals = np.arange(shape.classes - 1) + (np.arange(shape.classes - 1) >= targets)

    def margins(weights: Signs, handicap: NDArray | int) -> NDArray:
        scores = classifier.scores(weights, classifier.hidden_fields(weights)).transpose(0, 2, 1)
        if shape.classes == 2:
            return scores * (2 * targets - 1).astype(np.int8) - handicap
        patterns = np.arange(shape.patterns)[:, None]
        return scores[:, patterns, targets] - scores[:, patterns, rivals] - handicap

    loses_ties = rivals > targets if shape.classes == 2 else rivals < targets
    low, high = np.flatnonzero(units < shape.hidden // 2), np.flatnonzero(units >= shape.hidden // 2)
    low_margins, high_margins = partial(margins, handicap=0), partial(margins, handicap=loses_ties)
    return Split(low, high, low_margins, high_margins, shape.classes - 1)
