"""Means over the samples of each level, with jackknife errors over their independent sources."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isinglass.dos.curve import Floats
from isinglass.dos.jackknife import widened_error
from isinglass.dos.samples import Samples
from isinglass.estimates import Estimate


class Groups:
    """Samples sorted by level and then by source. A group is those of one level from one source.

    `sizes` is g of every level where the samples are distinct configurations, drawn without replacement.
    The error then shrinks as they exhaust the level, to 0 where it was kept whole.
    """

    def __init__(self, samples: Samples, sizes: Floats | None) -> None:
        starts = np.flatnonzero(np.diff(samples.level, prepend=-1) | np.diff(samples.source, prepend=-1))
        self.levels, self._firsts, self._level_of, self._counts = np.unique(
            samples.level[starts], return_index=True, return_inverse=True, return_counts=True
        )
        weights, position = samples.share / samples.rate, np.searchsorted(self.levels, samples.level)
        weights /= np.bincount(position, weights)[position]
        self._summing = csr_array((weights, np.arange(len(samples)), np.append(starts, len(samples))))
        self._weights = self._summing.sum(axis=1)  # of the groups; they add up to 1 at each level
        self._sizes = None if sizes is None else np.rint(sizes[self.levels])

    def _by_level(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._firsts, axis=0)

    def mean(self, values: Floats) -> Estimate:
        sums = self._summing @ values
        return self._ratio(self._by_level(sums), sums, np.ones(len(self.levels)), self._weights)

    def pair_mean(self, vectors: Iterable[NDArray], norm: float) -> Estimate:
        """Of x·x′/norm for two independent samples, where x is all of `vectors` end to end and x·x = norm."""
        with_others = np.zeros(len(self._weights))
        for part in vectors:
            sums = self._summing @ part
            with_others += np.einsum("ij,ij->i", sums, self._by_level(sums)[self._level_of] - sums) / norm
        pairs = self._weights * (1 - self._weights)
        value, error = self._ratio(
            self._by_level(with_others), 2 * with_others, self._by_level(pairs), 2 * pairs
        )
        if self._sizes is None:
            return Estimate(value, error)
        itself = 1 / self._sizes  # the chance of drawing one configuration twice
        return Estimate(np.where(itself == 1, 1, itself + (1 - itself) * value), error)

    def _ratio(self, above: Floats, above_parts: Floats, below: Floats, below_parts: Floats) -> Estimate:
        with np.errstate(divide="ignore", invalid="ignore"):
            left_out = (above[self._level_of] - above_parts) / (below[self._level_of] - below_parts)
            spread = left_out - (self._by_level(left_out) / self._counts)[self._level_of]
            error = widened_error(self._by_level(spread**2) / self._counts, self._counts)
            error[error < 1e-12] = 0  # only rounding, of values that are at most 1
            error[self._counts < 3] = np.inf
            if self._sizes is not None:
                unsampled = 1 - self._counts / self._sizes
                error = np.where(unsampled > 0, error * np.sqrt(unsampled), 0)
            return Estimate(above / below, error)
