"""Patterns taken from a larger labelled set, or drawn from a Gaussian clone of it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isinglass.data.clones import Cloner
from isinglass.data.labelled import Labelled
from isinglass.dos.sweeps.specs import Pooled
from isinglass.seeds import generator


class Pool:
    """The chosen classes of a data set. `prepare` turns raw rows into inputs, and sees only those in use."""

    def __init__(
        self, raw: NDArray, labels: NDArray, classes: Sequence[Any], prepare: Callable[[NDArray], NDArray]
    ) -> None:
        self._raw, self._labels, self._prepare = raw, labels, prepare
        self._classes = list(classes)
        self._members = [np.flatnonzero(labels == name) for name in classes]

    def take(self, spec: Pooled, seed: int) -> Labelled:
        sizes = [len(members) for members in self._members]
        counts = sizes if spec.patterns is None else spec.counts(len(sizes))
        if min(counts) < 1:
            raise ValueError(f"{spec.patterns} patterns are too few for {len(counts)} classes")
        # Each class has a stream of its own, so a sweep over the counts adds patterns to those it had.
        identity = spec.identity("patterns", "ones", "separation", "classes", "side", "centre")
        streams = [generator(seed, "patterns", identity, str(name)) for name in self._classes]
        if spec.clone == "real":
            rows = self._rows(counts, streams if spec.shuffle else None)
            return self._prepare(self._raw[rows]), self._labels[rows]
        blocks = [
            self._cloner.draw(spec.clone, rank, count, spec.separation, streams[rank])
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
    def _cloner(self) -> Cloner:
        return Cloner([self._prepare(self._raw[members]) for members in self._members])
