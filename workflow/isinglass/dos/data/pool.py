"""Patterns taken from a larger labelled set, or drawn from a Gaussian clone of it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.data.recipes import Pooled
from isinglass.seeds import generator

Labelled = tuple[NDArray, NDArray]


def covariance_root(inputs: NDArray[np.float64]) -> NDArray[np.float64]:
    """R with RᵀR = the covariance, which may be singular.

    Cholesky's factor then fails, and QR's hangs on rounding errors. The symmetric root does neither.
    """
    deviations = (inputs - inputs.mean(axis=0)) / np.sqrt(len(inputs))
    if len(inputs) <= inputs.shape[1]:
        return deviations
    variances, directions = np.linalg.eigh(deviations.T @ deviations)
    return directions * np.sqrt(variances.clip(0)) @ directions.T


class Pool:
    """The chosen classes of a data set. `prepare` turns raw rows into inputs, and sees only those in use."""

    def __init__(
        self, raw: NDArray, labels: NDArray, classes: Sequence[Any], prepare: Callable[[NDArray], NDArray]
    ) -> None:
        self._raw, self._labels, self._prepare = raw, labels, prepare
        self._classes = list(classes)
        self._members = [np.flatnonzero(labels == name) for name in classes]

    def take(self, recipe: Pooled, seed: int) -> Labelled:
        sizes = [len(members) for members in self._members]
        counts = sizes if recipe.patterns is None else recipe.counts(len(sizes))
        if min(counts) < 1:
            raise ValueError(f"{recipe.patterns} patterns are too few for {len(counts)} classes")
        # Each class has a stream of its own, so a sweep over the counts adds patterns to those it had.
        identity = recipe.identity("patterns", "ones", "separation", "classes", "side", "centre")
        streams = [generator(seed, "patterns", identity, str(name)) for name in self._classes]
        if recipe.clone == "real":
            rows = self._rows(counts, streams if recipe.shuffle else None)
            return self._prepare(self._raw[rows]), self._labels[rows]
        noise = self._correlated_noise if recipe.clone == "gm" else self._isotropic_noise
        blocks = [
            recipe.separation * self._inputs[rank].mean(axis=0) + noise(streams[rank], rank, count)
            for rank, count in enumerate(counts)
        ]
        return np.concatenate(blocks), np.repeat(self._classes, counts)

    def _rows(self, counts: list[int], streams: list[np.random.Generator] | None) -> NDArray[np.intp]:
        """The first rows of each class, or a random choice of them; in the set's own order."""
        chosen = []
        for rank, (members, count) in enumerate(zip(self._members, counts, strict=True)):
            if count > len(members):
                raise ValueError(
                    f"class {self._classes[rank]} has only {len(members)} patterns, but {count} are asked for"
                )
            chosen.append((streams[rank].permutation(members) if streams else members)[:count])
        return np.sort(np.concatenate(chosen))

    @cached_property
    def _inputs(self) -> list[NDArray[np.float64]]:
        return [self._prepare(self._raw[members]).astype(np.float64, copy=False) for members in self._members]

    @cached_property
    def _covariance_roots(self) -> list[NDArray[np.float64]]:
        return [covariance_root(inputs) for inputs in self._inputs]

    def _correlated_noise(self, rng: np.random.Generator, rank: int, count: int) -> NDArray[np.float64]:
        """GM: the class's own covariance."""
        root = self._covariance_roots[rank]
        return rng.standard_normal((count, len(root))) @ root

    def _isotropic_noise(self, rng: np.random.Generator, rank: int, count: int) -> NDArray[np.float64]:
        """2isoGM: one variance for all, the geometric mean of the classes' variances over all values."""
        spread = np.prod([inputs.std() ** (1 / len(self._inputs)) for inputs in self._inputs])
        return spread * rng.standard_normal((count, self._inputs[rank].shape[1]))
