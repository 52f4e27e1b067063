"""The sizes of features: networks of ±1 weights cannot make up for them, as real weights would."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_DOMINANT_SHARE = 0.95


def standardiser(
    training_inputs: NDArray, centre: bool = True, scale: bool = True
) -> Callable[[NDArray], NDArray[np.float64]]:
    """The map that gives each training feature the mean 0 and the standard deviation 1, to apply to any inputs.

    A constant feature is not divided, since its deviation is only rounding.
    """
    varies = np.any(training_inputs != training_inputs[0], axis=0)
    mean = np.where(varies, training_inputs.mean(axis=0, dtype=np.float64), training_inputs[0])
    deviation = np.where(varies, training_inputs.std(axis=0, dtype=np.float64), 1) if scale else 1.0
    offset = mean if centre else np.zeros_like(mean)
    return lambda inputs: (inputs - offset) / deviation


def dominant_feature(inputs: NDArray) -> int | None:
    """The one feature that decides nearly every sign of W·ξ for random ±1 weights, if there is one."""
    rng = np.random.default_rng(0)
    patterns = rng.choice(inputs, min(len(inputs), 1000), replace=False).astype(np.float64)
    if patterns.shape[1] < 2:
        return None
    weights = rng.choice([-1.0, 1.0], (patterns.shape[1], 256))
    feature = int(np.bincount(np.abs(patterns).argmax(axis=1)).argmax())
    decided = (patterns @ weights) * np.outer(patterns[:, feature], weights[feature]) > 0
    return feature if decided.mean() >= _DOMINANT_SHARE else None
