"""Patterns (P, N) with a label for each, and how many of them each class gets."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Labelled = tuple[NDArray, NDArray]


def class_counts(patterns: int, classes: int, ones: int | None) -> list[int]:
    """Equal shares, or `ones` of the second of two classes."""
    if ones is None:
        return [(patterns + classes - 1 - rank) // classes for rank in range(classes)]
    if classes != 2:
        raise ValueError(f"ones needs two classes, not {classes}")
    return [patterns - ones, ones]


def in_proportion(patterns: int, counts: Sequence[int]) -> list[int]:
    """So many patterns, shared among the classes as `counts` are."""
    return np.diff((np.cumsum(counts) * patterns + sum(counts) // 2) // sum(counts), prepend=0).tolist()
