"""Gaussian clones of labelled data, which keep only its lowest moments."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from isinglass.data.labelled import Labelled, in_proportion
from isinglass.data.synthetic import check_size
from isinglass.schema import Count, Real, Section
from isinglass.seeds import generator


class _Request(Section):
    kind: Literal["gm", "iso"]
    patterns: Count | None
    separation: Annotated[Real, Field(ge=0)]


def gaussian_clone(
    inputs: ArrayLike,
    labels: ArrayLike,
    kind: str = "gm",
    *,
    patterns: int | None = None,
    separation: float = 1,
    seed: int = 1,
) -> Labelled:
    """Gaussian inputs around each class's mean times `separation`, and their labels, sorted by class.

    A "gm" clone has each class's covariance, and an "iso" clone (2isoGM) one variance for everything.
    There are as many `patterns` as in the original by default, and the classes keep their shares.
    """
    request = _Request.checked(kind=kind, patterns=patterns, separation=separation)
    rows, classes = np.asarray(inputs, dtype=np.float64), np.asarray(labels)
    if rows.ndim != 2 or not rows.size or classes.shape != rows.shape[:1]:
        raise ValueError(
            f"inputs must have the shape (P, N) and labels (P,), not {rows.shape} and {classes.shape}"
        )
    if not np.isfinite(rows).all() or np.any(classes != classes):
        raise ValueError("inputs must be finite, and labels must not be NaN")
    check_size(request.patterns or len(rows), rows.shape[1])
    names, sizes = np.unique(classes, return_counts=True)
    counts = in_proportion(request.patterns or len(rows), sizes.tolist())
    cloner = Cloner([rows[classes == name] for name in names])
    streams = [generator(seed, "clone", rank) for rank in range(len(names))]
    return cloner.draw(request.kind, counts, request.separation, streams), np.repeat(names, counts)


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

    def draw(
        self, kind: str, counts: Sequence[int], separation: float, streams: Sequence[np.random.Generator]
    ) -> NDArray:
        """For each class in turn, patterns of the kind "gm" or "iso" around its mean times `separation`."""
        noise = self._correlated_noise if kind == "gm" else self._isotropic_noise
        means = (separation * inputs.mean(axis=0) for inputs in self._classes)
        return np.concatenate(
            [mean + noise(streams[rank], rank, counts[rank]) for rank, mean in enumerate(means)]
        )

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
