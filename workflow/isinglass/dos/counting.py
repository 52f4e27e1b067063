"""The inner loop of enumeration: for each pair of a row and a column, the patterns with margin < limit.

Columns come in tiles, with a vector lane for each. A few rows pass over a stretch of the tile while it is in
the cache, and nothing is stored but the counts.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Floats
from isinglass.dos.sieve import Sieve, draw_gap
from isinglass.dos.systems.base import NO_ALLOCATION
from isinglass.dos.systems.integers import Integers, narrowest_type
from isinglass.kernels.jit import kernel
from isinglass.kernels.lanes import LANES, Vector, aligned, load, store, where

TILE = 4 * LANES
MOST_ROWS = 2**14  # and as many columns, so that their joint ranks fit 16 bits
_ROWS_TOGETHER = 16
_STRETCH = 96  # of patterns × rivals


def count_pairs(margins: NDArray, columns: int, limits: NDArray, sieve: Sieve) -> Iterator[Floats]:
    """Pass each pair through the sieve, and yield the row, column, level and rate of those that it keeps.

    Both arrays are whole numbers as (row or column, pattern, rival), and `margins` fills whole tiles.
    """
    kind = narrowest_type(margins.shape[1])
    if max(np.abs(margins).max(), np.abs(limits).max()) > np.iinfo(kind).max:
        margins, limits = _ranks(margins, limits)
    tiles = aligned(margins.reshape(-1, TILE, margins[0].size).transpose(0, 2, 1), kind)
    tiles, limits = tiles.reshape(len(tiles), -1, LANES), np.ascontiguousarray(limits, kind)
    levels, kept, start = aligned(np.zeros(_ROWS_TOGETHER * TILE), kind), np.empty((2**14, 4)), 0
    while start >= 0:
        used, start = _count(tiles, min(columns, TILE), limits, start, levels, sieve, kept)
        yield kept[:used]


def _ranks(margins: NDArray, limits: NDArray) -> list[NDArray[np.int16]]:
    """Narrow numbers that compare as the wide ones do."""
    values = 2 * np.concatenate([margins, limits]).astype(np.int64)
    values[: len(margins)] += 1
    order = np.ascontiguousarray(values.reshape(len(values), -1).T).argsort(axis=1)
    ranks = np.empty(order.shape, np.int16)
    np.put_along_axis(ranks, order, np.arange(len(values), dtype=np.int16), axis=1)
    return np.split(ranks.T.reshape(values.shape), [len(margins)])


@kernel(inline="always")
def _below(tile: Integers, first: int, limit: int) -> tuple[Vector, ...]:
    return (
        load(tile, first) < limit,
        load(tile, first + 1) < limit,
        load(tile, first + 2) < limit,
        load(tile, first + 3) < limit,
    )


@kernel(inline="always")
def _add_errors(tile: Integers, limits: Integers, patterns: range, levels: Integers, at: int) -> None:
    rivals = limits.shape[1]
    a, b, c, d = load(levels, at), load(levels, at + 1), load(levels, at + 2), load(levels, at + 3)
    for pattern in patterns:
        wrong = _below(tile, 4 * rivals * pattern, limits[np.uintp(pattern), 0])
        if rivals > 1:
            for rival in range(1, rivals):
                more = _below(tile, 4 * (rivals * pattern + rival), limits[np.uintp(pattern), rival])
                wrong = wrong[0] | more[0], wrong[1] | more[1], wrong[2] | more[2], wrong[3] | more[3]
        a, b = where(wrong[0], a + 1, a), where(wrong[1], b + 1, b)
        c, d = where(wrong[2], c + 1, c), where(wrong[3], d + 1, d)
    for index, errors in enumerate((a, b, c, d)):
        store(levels, at + index, errors)


@kernel(**NO_ALLOCATION)
def _count(
    tiles: Integers, width: int, limits: Integers, start: int, levels: Integers, sieve: Sieve, kept: Floats
) -> tuple[int, int]:
    """Returns the rows of `kept` that are used, and where to start again if it filled up, or else −1."""
    rows, patterns, rivals = limits.shape
    together, stretch = min(rows, _ROWS_TOGETHER), max(1, _STRETCH // rivals)
    used, left = 0, sieve.left
    for pair in range(start, len(tiles) * rows, together):
        if used + levels.size > len(kept):
            return used, pair
        tile, first_row = divmod(pair, rows)
        for index in range(levels.size):
            levels[index] = 0
        for first in range(0, patterns, stretch):
            for row in range(together):
                some = range(first, min(first + stretch, patterns))
                _add_errors(tiles[tile], limits[first_row + row], some, levels, 4 * row)
        for row in range(together):
            for column in range(width):
                level = np.uintp(levels[np.uintp(row * TILE + column)])
                left[level] -= 1
                if left[level] == 0:
                    kept[used, 0], kept[used, 1] = first_row + row, tile * TILE + column
                    kept[used, 2], kept[used, 3] = level, draw_gap(sieve, level)
                    used += 1
    return used, -1
