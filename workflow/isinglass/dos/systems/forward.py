"""Networks evaluated from scratch, many at a time.

All sums are of whole numbers that floating point holds exactly, so the order of a matrix product's terms,
and with it the processor and the threads, cannot change a result.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Counts, Flags, Signs
from isinglass.dos.limits import Shape
from isinglass.dos.systems.integers import Integers

_BLOCK_ENTRIES = 2**22
EXACT_IN_FLOAT32 = 2**24
SCALED_LENGTH = 2**15 - 1


def blocks(count: int, entries_each: int) -> Iterator[slice]:
    """Slices of `count` items that keep temporary arrays small."""
    step = max(1, _BLOCK_ENTRIES // entries_each)
    return (slice(start, start + step) for start in range(0, count, step))


@dataclass(frozen=True)
class Classifier:
    """Whole-number patterns with their classes, and the architecture that they are shown to.

    A configuration holds the first layer by (unit, feature), and then the second by (unit, output).
    """

    patterns: Integers
    targets: NDArray[np.intp]
    shape: Shape

    @cached_property
    def largest_field(self) -> int:
        return int(np.abs(self.patterns).sum(axis=1, dtype=np.int64).max())

    @cached_property
    def can_tie(self) -> bool:
        """Whether W·ξ can be zero, which an odd sum of ±ξᵢ never is."""
        return not np.all(self.patterns.sum(axis=1, dtype=np.int64) % 2)

    @cached_property
    def lengths(self) -> NDArray[np.float64]:
        rows = (self.patterns[block].astype(np.float64) for block in blocks(*self.patterns.shape))
        return np.concatenate([np.linalg.norm(block, axis=1) for block in rows]).clip(1)

    @cached_property
    def scaled(self) -> NDArray[np.int16]:
        """The patterns at one length, and rounded."""
        factors = SCALED_LENGTH / self.lengths[:, None]
        parts = (np.rint(self.patterns[block] * factors[block]) for block in blocks(*self.patterns.shape))
        return np.concatenate([part.astype(np.int16) for part in parts])

    def scaled_blocks(self) -> Iterator[NDArray[np.float64]]:
        return (self.scaled[block].astype(np.float64) for block in blocks(*self.patterns.shape))

    def fields(self, vectors: Signs) -> NDArray[np.floating]:
        """W·ξ as (vector, pattern)."""
        kind: type[np.floating] = np.float32 if self.largest_field < EXACT_IN_FLOAT32 else np.float64
        rows = vectors.astype(kind)
        parts = [rows @ self.patterns[block].astype(kind).T for block in blocks(*self.patterns.shape)]
        return np.concatenate(parts, axis=1)

    def layers(self, configurations: Signs) -> tuple[Signs, Signs]:
        """(configuration, unit, feature) and (configuration, unit, output)."""
        count, hidden, split = len(configurations), self.shape.hidden, self.shape.hidden * self.shape.features
        first, second = configurations[:, :split], configurations[:, split:]
        return first.reshape(count, hidden, -1), second.reshape(count, hidden, -1)

    def hidden_fields(self, configurations: Signs) -> NDArray[np.floating]:
        """(configuration, unit, pattern)"""
        first = self.layers(configurations)[0]
        return self.fields(first.reshape(-1, self.shape.features)).reshape(*first.shape[:2], -1)

    def scores(self, configurations: Signs, hidden_fields: NDArray[np.floating]) -> NDArray[np.floating]:
        """(configuration, output, pattern)"""
        second = self.layers(configurations)[1].astype(np.float32)
        return second.transpose(0, 2, 1) @ (1 - 2 * (hidden_fields < 0).astype(np.float32))

    def answers(self, configurations: Signs) -> NDArray[np.uint8]:
        """The class that each configuration gives to each pattern."""
        patterns, features, hidden, classes = self.shape
        answers = np.empty((len(configurations), patterns), np.uint8)
        for block in blocks(len(answers), max(1, hidden) * (patterns + features)):
            chosen = configurations[block]
            if hidden:
                scores = self.scores(chosen, self.hidden_fields(chosen))
                answers[block] = scores.argmax(axis=1) if classes > 2 else scores[:, 0] >= 0
            else:
                answers[block] = self.fields(chosen) >= 0
        return answers

    def errors(self, configurations: Signs) -> Counts:
        return np.count_nonzero(self.answers(configurations) != self.targets.astype(np.uint8), axis=1)

    @property
    def last_layer(self) -> Flags:
        return np.arange(self.shape.weight_count) >= self.shape.hidden * self.shape.features
