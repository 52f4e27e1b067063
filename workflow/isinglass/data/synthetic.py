"""Synthetic patterns: a teacher's, random ones, and two Gaussians."""

from __future__ import annotations

from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from isinglass.data.labelled import Labelled, class_counts
from isinglass.schema import Count, Integer, Real, Section
from isinglass.seeds import generator, random_signs

MAX_VALUES = 10**9


class _Request(Section):
    features: Count
    patterns: Annotated[Integer, Field(ge=2)]
    classes: Annotated[Integer, Field(ge=2)] = 2
    ones: Count | None = None
    separation: Annotated[Real, Field(ge=0)] = 0
    angle: Annotated[Real, Field(ge=0, le=180)] = 180
    flipped: Annotated[Integer, Field(ge=0)] = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_size(self.patterns, self.features)
        if min(class_counts(self.patterns, self.classes, self.ones)) < 1 or self.flipped > self.patterns:
            raise ValueError(
                f"{self.patterns} patterns are too few for these classes, ones or flipped labels"
            )
        return self


def teacher_patterns(features: int, patterns: int, *, seed: int = 1) -> tuple[NDArray, NDArray, NDArray]:
    """±1 inputs (P, N), their labels sgn(W·ξ), and the random ±1 teacher W that gave them."""
    size, rng = _Request.checked(features=features, patterns=patterns), generator(seed, "teacher patterns")
    return teacher_student(rng, size.features, size.patterns)


def random_patterns(
    features: int, patterns: int, *, classes: int = 2, ones: int | None = None, seed: int = 1
) -> Labelled:
    """±1 inputs (P, N), and labels 0, 1, ... that have nothing to do with them.

    The classes have equal shares, unless `ones` gives the size of the second of two.
    """
    size = _Request.checked(features=features, patterns=patterns, classes=classes, ones=ones)
    counts = class_counts(size.patterns, size.classes, size.ones)
    return unrelated(generator(seed, "random patterns"), size.features, counts)


def gaussian_patterns(
    features: int,
    patterns: int,
    separation: float,
    *,
    angle: float = 180,
    ones: int | None = None,
    flipped: int = 0,
    seed: int = 1,
) -> Labelled:
    """Unit noise around two means of norm separation × √N that lie `angle` degrees apart, and labels 0 and 1.

    `ones` patterns, by default half, belong to the second mean. Then `flipped` labels are made wrong.
    """
    size = _Request.checked(
        features=features, patterns=patterns, separation=separation, angle=angle, ones=ones, flipped=flipped
    )
    if size.features < 2:
        raise ValueError("features: two means at an angle need 2 or more")
    means, counts = (
        class_means(size.features, size.separation, size.angle),
        class_counts(size.patterns, 2, size.ones),
    )
    return two_gaussians(generator(seed, "gaussian patterns"), means, counts, size.flipped)


def check_size(patterns: int, features: int) -> None:
    if patterns * features > MAX_VALUES:
        raise ValueError(
            f"too many patterns × features: {patterns * features:,}, and the limit is {MAX_VALUES:,}"
        )


def taught(rng: np.random.Generator, teacher: NDArray[np.int8], patterns: int) -> Labelled:
    """σ = sgn(W_T · ξ), so the teacher W_T makes no error."""
    inputs = random_signs(rng, patterns, len(teacher))
    return inputs, np.where(inputs @ teacher.astype(np.int32) >= 0, 1, -1)


def teacher_student(
    rng: np.random.Generator, features: int, patterns: int
) -> tuple[NDArray, NDArray, NDArray]:
    """The inputs, the labels and the teacher."""
    teacher = random_signs(rng, features)
    inputs, labels = taught(rng, teacher, patterns)
    if np.all(labels == labels[0]):
        return teacher_student(rng, features, patterns)  # a handful of patterns can all fall on one side
    return inputs, labels, teacher


def unrelated(rng: np.random.Generator, features: int, counts: list[int]) -> Labelled:
    return random_signs(rng, sum(counts), features), np.repeat(range(len(counts)), counts)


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
