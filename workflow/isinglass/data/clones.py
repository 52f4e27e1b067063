"""Gaussian clones of labelled data, which keep only its lowest moments."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


def covariance_root(inputs: NDArray[np.float64]) -> NDArray[np.float64]:
    """R with RᵀR = the covariance, which may be singular.

    Cholesky's factor then fails, and QR's hangs on rounding errors. The symmetric root does neither.
    """
    deviations = (inputs - inputs.mean(axis=0)) / np.sqrt(len(inputs))
    if len(inputs) <= inputs.shape[1]:
        return deviations
    variances, directions = np.linalg.eigh(deviations.T @ deviations)
    return directions * np.sqrt(variances.clip(0)) @ directions.T


class Cloner:
    """Draws patterns like those of each class, which are given as arrays (P, N)."""

    def __init__(self, classes: Sequence[NDArray]) -> None:
        self._classes = [inputs.astype(np.float64, copy=False) for inputs in classes]

    def draw(self, kind: str, rank: int, count: int, separation: float, rng: np.random.Generator) -> NDArray:
        """Patterns of the kind "gm" or "iso" around the mean of class number `rank`, times `separation`."""
        noise = self._correlated_noise if kind == "gm" else self._isotropic_noise
        return separation * self._classes[rank].mean(axis=0) + noise(rng, rank, count)

    @cached_property
    def _covariance_roots(self) -> list[NDArray[np.float64]]:
        return [covariance_root(inputs) for inputs in self._classes]

    def _correlated_noise(self, rng: np.random.Generator, rank: int, count: int) -> NDArray[np.float64]:
        """GM: the class's own covariance."""
        root = self._covariance_roots[rank]
        return rng.standard_normal((count, len(root))) @ root

    def _isotropic_noise(self, rng: np.random.Generator, rank: int, count: int) -> NDArray[np.float64]:
        """2isoGM: one variance for all, the geometric mean of the classes' variances over all values."""
        spread = np.prod([inputs.std() ** (1 / len(self._classes)) for inputs in self._classes])
        return spread * rng.standard_normal((count, self._classes[rank].shape[1]))
