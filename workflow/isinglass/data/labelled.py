"""Patterns (P, N) with a label for each."""

from numpy.typing import NDArray

Labelled = tuple[NDArray, NDArray]
