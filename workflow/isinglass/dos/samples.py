"""The configurations that a walk or an enumeration has kept, from which observables and examples come."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.dos.curve import Counts, Floats, Signs
from isinglass.seeds import generator


@dataclass(frozen=True)
class Samples:
    """A mean over a level weighs each of its samples by share / rate."""

    bits: NDArray[np.uint8]  # (sample, weight), packed; a set bit is −1
    level: Counts
    source: Counts  # samples from different sources are independent
    rate: Floats  # the probability with which it was kept
    share: Floats  # 0 for one that serves only as an example

    @classmethod
    def of(
        cls, weights: Signs, level: ArrayLike, source: ArrayLike, rate: ArrayLike, share: ArrayLike
    ) -> Self:
        notes = zip((level, source, rate, share), (np.int64, np.int64, np.float64, np.float64), strict=True)
        return cls(np.packbits(weights < 0, axis=1), *(np.full(len(weights), *note) for note in notes))

    @classmethod
    def none(cls, weight_count: int) -> Self:
        return cls.of(np.empty((0, weight_count), np.int8), 0, 0, 1, 0)

    def __len__(self) -> int:
        return len(self.level)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(*(array[chosen] for array in vars(self).values()))

    def weights(self, count: int) -> Signs:
        return 1 - 2 * np.unpackbits(self.bits, axis=1, count=count).view(np.int8)

    def joined(self, others: list[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in (self, *others)), strict=True)
        return type(self)(*map(np.concatenate, columns)) if others else self

    def names(self) -> Counts:
        """A number for each sample, which the same configuration shares. It is the rank of a 64-bit hash."""
        words = np.pad(self.bits, ((0, 0), (0, -self.bits.shape[1] % 4))).view("<u4")
        hashes = words @ generator(0, "hash").integers(2**64, size=words.shape[1], dtype=np.uint64)
        return np.unique(hashes, return_inverse=True)[1]

    def distinct(self, most: float) -> Self:
        """Up to `most` different configurations of each level: the latest ones, in the order of the levels."""
        latest = self[::-1]
        first = np.sort(np.unique(latest.names(), return_index=True)[1])
        first = first[np.argsort(latest.level[first], kind="stable")]
        return latest[first[_ranks(latest.level[first]) < most]]

    def thinned(self, groups: Counts, most: int, random: np.random.Generator) -> Self:
        """At most `most` of each group, reweighted so that sums stay unbiased: priority sampling."""
        weights = self.share / self.rate
        priorities = weights / (1 - random.random(len(self)))
        order = np.lexsort((-priorities, groups))
        order = order[weights[order] > 0]
        ranks, thresholds = _ranks(groups[order]), np.zeros(groups.max(initial=0) + 1)
        thresholds[groups[order[ranks == most]]] = priorities[order[ranks == most]]
        kept = order[ranks < most]
        return replace(
            self[kept], share=np.maximum(weights[kept], thresholds[groups[kept]]), rate=np.ones(len(kept))
        )

    def retired(self, most: float) -> Self:
        """What is still of use as examples."""
        kept = self.distinct(most)
        kept.share[:] = 0
        return kept

    def state(self, prefix: str) -> dict[str, NDArray]:
        return {f"{prefix}_{name}": array for name, array in vars(self).items()}

    @classmethod
    def restored(cls, state: dict[str, Any], prefix: str) -> Self:
        return cls(*(state[f"{prefix}_{field.name}"] for field in fields(cls)))


def _ranks(groups: Counts) -> Counts:
    """Each entry's position within its group, for sorted groups."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)
