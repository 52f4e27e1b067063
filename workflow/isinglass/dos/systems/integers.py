"""Patterns as integers, so that a tie is a tie at any scale and fields cannot drift.

A unit's output does not change when a pattern is multiplied by a positive number, so each pattern gets
its own scale. Decimals and multiples of a common unit become the smallest whole numbers in the same
proportions. Anything else is rounded: to 36 bits, or to 16 where a trial shows that this changes almost no
signs, because 16-bit patterns are four times as fast to walk on.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from isinglass.seeds import generator

Integers = NDArray[np.signedinteger]

_FINE_BITS = 36
_COARSE_SCALE = np.iinfo(np.int16).max - 1
# Networks that can be enumerated keep the fine rounding: their rarest levels hold single configurations.
_FEWEST_COARSE_FEATURES = 40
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
    single_precision = block.dtype == np.float32
    patterns = np.zeros(block.shape, dtype=np.int64)
    rounded = np.zeros(len(block), dtype=bool)
    for row, values in enumerate(block.astype(np.float64)):
        if not values.any():
            continue
        whole = _decimal_digits(values, single_precision)
        if whole is None:
            whole = _common_multiples(values, single_precision)
        if whole is None:
            rounded[row] = True
            patterns[row] = np.rint(values / np.abs(values).max() * 2.0**_FINE_BITS)
        else:
            patterns[row] = whole // np.gcd.reduce(whole)
    if 2 * rounded.sum() >= len(block) and block.shape[1] >= _FEWEST_COARSE_FEATURES:
        # A few continuous patterns have a tiny common unit by chance; they must not widen the rest.
        wide = np.abs(patterns).max(axis=1) > _COARSE_SCALE
        patterns[wide] = _coarsened_if_harmless(patterns[wide])
    return patterns.astype(narrowest_type(np.abs(patterns).max()))


def _decimal_digits(values: NDArray[np.float64], single_precision: bool) -> Integers | None:
    """The values times a power of ten, if that makes them whole within 12 digits (5 for float32)."""
    digits, noise = (5, 2e-7) if single_precision else (12, 1e-15)
    largest = np.abs(values).max()
    if (
        largest < 1e12
        and np.array_equal(values, np.rint(values))
        and (largest < 2**24 or not single_precision)
    ):
        return values.astype(np.int64)
    # Dividing by the leading power first keeps the factor finite for the tiniest values.
    scaled = values / 10.0 ** max(np.floor(np.log10(largest)), -307) * 10.0 ** (digits - 1)
    whole = np.rint(scaled)
    fits = np.abs(scaled - whole).max() <= noise * np.abs(scaled).max()
    return whole.astype(np.int64) if fits else None


def _common_multiples(values: NDArray[np.float64], single_precision: bool) -> Integers | None:
    """The values in units of their common divisor, such as 1/255, if the largest is at most 2^20 of them."""
    most, noise = (2**10, 3e-7) if single_precision else (2**20, 1e-13)
    ratios = values / np.abs(values).max()
    units = 1
    while True:
        scaled = ratios * units
        misfit = np.abs(scaled - np.rint(scaled))
        if misfit.max() <= noise * units:
            return np.rint(scaled).astype(np.int64)
        odd_one = scaled[misfit.argmax()]
        fraction = Fraction(odd_one).limit_denominator(most // units)
        if abs(odd_one - fraction) > noise * units:
            return None
        units *= fraction.denominator


def _coarsened_if_harmless(fine: Integers) -> Integers:
    """Round to 16 bits, unless random weights show that small features or real ties decide the signs.

    Each pattern's sum is made odd. Rounding then cannot invent a tie, and g(E) = g(P−E) stays exact.
    """
    coarse = np.rint(fine * (_COARSE_SCALE / np.abs(fine).max(axis=1, keepdims=True)))
    even = np.flatnonzero(coarse.sum(axis=1) % 2 == 0)
    coarse[even, np.abs(coarse[even]).argmax(axis=1)] += 1
    probes = generator(0, "probes").choice([-1.0, 1.0], (fine.shape[1], min(2**16 // len(fine), 256)))
    changed = (fine.astype(np.float64) @ probes >= 0) != (coarse @ probes >= 0)
    harmless = changed.sum() <= 1 + _TOLERATED_SIGN_CHANGES * changed.size and changed.sum(axis=1).max() <= 2
    return coarse.astype(np.int64) if harmless else fine
