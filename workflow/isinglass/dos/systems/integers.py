"""Patterns as integers, so that a tie is a tie at any scale and fields cannot drift.

A unit's output does not change when a pattern is multiplied by a positive number, so each pattern gets
its own scale. Decimals and multiples of a common unit become the smallest whole numbers in the same
proportions. Anything else is rounded: to 36 bits, or to 16 where a trial shows that this changes almost no
signs, because 16-bit patterns are four times as fast to walk on.
"""

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.limits import MAX_ENUMERATED_WEIGHTS
from isinglass.seeds import generator, random_signs

Integers = NDArray[np.signedinteger]
Reals = NDArray[np.float64]

_FINE_BITS = 36
_COARSE_SCALE = np.iinfo(np.int16).max - 1
# Networks that can be enumerated keep the fine rounding: their rarest levels hold single configurations.
_FEWEST_COARSE_FEATURES = MAX_ENUMERATED_WEIGHTS + 1
_TOLERATED_SIGN_CHANGES = 2e-4
_BLOCK_ROWS = 1024


def as_integers(inputs: NDArray[np.number]) -> Integers:
    """Integer patterns with the signs of W·ξ that `inputs` (P, N) give, for every ±1 vector W."""
    return np.concatenate(
        [_convert(inputs[row : row + _BLOCK_ROWS]) for row in range(0, len(inputs), _BLOCK_ROWS)]
    )


def narrowest_type(magnitude: int) -> type[np.signedinteger]:
    return next(kind for kind in (np.int16, np.int32, np.int64) if magnitude <= np.iinfo(kind).max)


def _convert(block: NDArray[np.number]) -> Integers:
    single_precision, values = block.dtype == np.float32, block.astype(np.float64)
    largest = np.abs(values).max(axis=1, keepdims=True)
    largest[largest == 0] = 1
    whole, rounded = _decimal_digits(values, largest, single_precision)
    ratios = values[rounded] / largest[rounded]
    units = _common_units(ratios, single_precision)
    whole[rounded] = np.rint(ratios * np.where(units, units, 2.0**_FINE_BITS)[:, None])
    rounded[rounded] = units == 0
    patterns = whole.astype(np.int64)
    patterns[~rounded] //= np.gcd.reduce(patterns[~rounded], axis=1, keepdims=True).clip(1)
    if 2 * rounded.sum() >= len(block) and block.shape[1] >= _FEWEST_COARSE_FEATURES:
        # A few continuous patterns have a tiny common unit by chance; they must not widen the rest.
        wide = np.abs(patterns).max(axis=1) > _COARSE_SCALE
        patterns[wide] = _coarsened_if_harmless(patterns[wide])
    return patterns.astype(narrowest_type(np.abs(patterns).max()))


def _decimal_digits(values: Reals, largest: Reals, single_precision: bool) -> tuple[Reals, NDArray[np.bool_]]:
    """Each row times a power of ten, and the rows that this leaves broken within 12 digits (5 for float32)."""
    digits, noise, exact_below = (5, 2e-7, 2**24) if single_precision else (12, 1e-15, 1e12)
    is_whole = (largest < exact_below) & (values == np.rint(values)).all(axis=1, keepdims=True)
    # Dividing by the leading power first keeps the factor finite for the tiniest values.
    leading = np.where(is_whole, 1, 10.0 ** np.floor(np.log10(largest)).clip(-307))
    factor = np.where(is_whole, 1, 10.0 ** (digits - 1))
    scaled = values / leading * factor
    whole = np.rint(scaled)
    return whole, np.abs(scaled - whole).max(axis=1) > noise * (largest / leading * factor)[:, 0]


def _common_units(ratios: Reals, single_precision: bool) -> Reals:
    """For each row of ratios to its largest entry, their common denominator, such as 255; 0 if over 2^20."""
    most, noise = (2**10, 3e-7) if single_precision else (2**20, 1e-13)
    units, rows = np.ones(len(ratios)), np.arange(len(ratios))
    while len(rows):
        scaled = ratios[rows] * units[rows, None]
        misfits = np.abs(scaled - np.rint(scaled)).max(axis=1)
        broken = misfits > noise * units[rows]
        rows = rows[broken]
        units[rows] *= _denominators(misfits[broken], most // units[rows], noise * units[rows])
        rows = rows[units[rows] > 0]
    return units


def _denominators(values: Reals, most: Reals, noise: Reals) -> Reals:
    """Of the first convergent of each value's continued fraction that is within the noise, or 0 past `most`."""
    found, earlier, denominators, rest = (
        np.zeros_like(values),
        np.zeros_like(values),
        np.ones_like(values),
        values,
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        while (searching := (found == 0) & (denominators <= most)).any():
            fits = searching & (np.abs(values - np.rint(values * denominators) / denominators) <= noise)
            found[fits] = denominators[fits]
            term, rest = np.divmod(1 / rest, 1)
            earlier, denominators = denominators, term * denominators + earlier
    return found


def _coarsened_if_harmless(fine: Integers) -> Integers:
    """Round to 16 bits, unless random weights show that small features or real ties decide the signs.

    Each pattern's sum is made odd. Rounding then cannot invent a tie, and g(E) = g(P−E) stays exact.
    """
    coarse = np.rint(fine * (_COARSE_SCALE / np.abs(fine).max(axis=1, keepdims=True)))
    even = np.flatnonzero(coarse.sum(axis=1) % 2 == 0)
    coarse[even, np.abs(coarse[even]).argmax(axis=1)] += 1
    probes = random_signs(generator(0, "probes"), fine.shape[1], min(2**16 // len(fine), 256)).astype(float)
    changed = (fine.astype(np.float64) @ probes >= 0) != (coarse @ probes >= 0)
    harmless = changed.sum() <= 1 + _TOLERATED_SIGN_CHANGES * changed.size and changed.sum(axis=1).max() <= 2
    return coarse.astype(np.int64) if harmless else fine
