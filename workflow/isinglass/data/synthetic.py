"""Synthetic patterns: a teacher's, random ones, and two Gaussians."""

import numpy as np
from numpy.typing import NDArray

from isinglass.data.labelled import Labelled


def random_signs(rng: np.random.Generator, *shape: int) -> NDArray[np.int8]:
    return 2 * rng.integers(2, size=shape, dtype=np.int8) - 1


def teacher_student(rng: np.random.Generator, features: int, patterns: int) -> Labelled:
    """σ = sgn(W_T · ξ), so the teacher W_T makes no error."""
    teacher = random_signs(rng, features).astype(np.int32)
    inputs = random_signs(rng, patterns, features)
    labels = np.where(inputs @ teacher >= 0, 1, -1)
    if np.all(labels == labels[0]):
        return teacher_student(rng, features, patterns)  # a handful of patterns can all fall on one side
    return inputs, labels


def class_means(features: int, separation: float, angle: float) -> NDArray[np.float64]:
    """Two means of norm m√N, `angle` degrees apart. At 180° they are ∓m in each component."""
    apart = np.ones(features)
    shared = np.resize([1.0, -1.0], features)
    shared -= shared.mean()
    shared /= shared.std()
    half = np.radians(angle) / 2
    return separation * (np.cos(half) * shared + np.sin(half) * np.outer([-1, 1], apart))


def two_gaussians(
    rng: np.random.Generator, means: NDArray[np.float64], counts: list[int], flipped: int
) -> Labelled:
    labels = np.repeat([0, 1], counts)
    inputs = means[labels] + rng.standard_normal((len(labels), means.shape[1]))
    labels[rng.permutation(len(labels))[:flipped]] ^= 1
    return inputs, labels
