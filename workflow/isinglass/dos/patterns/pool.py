"""Patterns taken from a larger labelled set, or drawn from a Gaussian clone of it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isinglass.data.clones import Cloner
from isinglass.data.labelled import in_proportion
from isinglass.dos.patterns.problem import Problem
from isinglass.dos.sweeps.pooled import Pooled
from isinglass.seeds import generator

Preparation = Callable[[NDArray], NDArray]


class Pool:
    """The chosen classes of a data set.

    From the raw rows to be trained on, or to be cloned, `learn` makes the map that turns raw rows into inputs.
    """

    def __init__(
        self, raw: NDArray, labels: NDArray, classes: Sequence[Any], learn: Callable[[NDArray], Preparation]
    ) -> None:
        self._raw, self._labels, self._learn = raw, labels, learn
        self._classes = list(classes)
        self._members = [np.flatnonzero(labels == name) for name in classes]

    def take(self, spec: Pooled, seed: int) -> Problem:
        counts, test_counts = self._counts(spec)
        # Each class has a stream of its own, so a sweep over the counts adds patterns to those it had.
        identity = spec.identity("patterns", "ones", "separation", "classes", "side", "centre", "scale")
        streams = [generator(seed, "patterns", identity, str(name)) for name in self._classes]
        if spec.clone == "real":
            # A file may be sorted, so its last rows would be no fair test.
            shuffled = spec.shuffle or (spec.patterns is None and spec.test_patterns > 0)
            rows, test_rows = self._rows(counts, test_counts, streams if shuffled else None)
            prepare = self._learn(self._raw[rows])
            test = (prepare(self._raw[test_rows]), self._labels[test_rows]) if spec.test_patterns else None
            return Problem(prepare(self._raw[rows]), self._labels[rows], test)
        training, test = (
            (self._cloner.draw(spec.clone, each, spec.separation, streams), np.repeat(self._classes, each))
            for each in (counts, test_counts)
        )
        return Problem(*training, test if spec.test_patterns else None)

    def _counts(self, spec: Pooled) -> tuple[list[int], list[int]]:
        """Of each class, to train and to test on. Without `patterns`, all that are not held out are trained on."""
        sizes = [len(members) for members in self._members]
        if spec.patterns is None:
            test_counts = in_proportion(spec.test_patterns, sizes)
            counts = np.subtract(sizes, test_counts).tolist()
            if min(counts) < 1:
                raise ValueError(
                    f"test_patterns={spec.test_patterns} of {sum(sizes)} leaves a class with none to train on"
                )
            return counts, test_counts
        counts = spec.counts(len(sizes))
        if min(counts) < 1:
            raise ValueError(f"{spec.patterns} patterns are too few for {len(counts)} classes")
        return counts, in_proportion(spec.test_patterns, counts)

    def _rows(
        self, counts: list[int], test_counts: list[int], streams: list[np.random.Generator] | None
    ) -> list[NDArray[np.intp]]:
        """The first rows of each class and the next ones, or a random choice; each in the set's own order."""
        chosen = []
        for rank, (members, count, more) in enumerate(zip(self._members, counts, test_counts, strict=True)):
            if count + more > len(members):
                raise ValueError(
                    f"class {self._classes[rank]} has only {len(members)} patterns, but {count + more} are asked for"
                    + f", {more} of them by test_patterns" * bool(more)
                )
            order = streams[rank].permutation(members) if streams else members
            chosen.append((order[:count], order[count : count + more]))
        return [np.sort(np.concatenate(part)) for part in zip(*chosen, strict=True)]

    @cached_property
    def _cloner(self) -> Cloner:
        prepare = self._learn(self._raw[np.concatenate(self._members)])
        return Cloner([prepare(self._raw[members]) for members in self._members])
