"""Keeping a thin random sample of the configurations that pass by at each level.

The n-th arrival at a level is kept with a probability of about size/n, so a rare level keeps all its
arrivals, and a common one a number that grows as ln n. The gaps between them are drawn beforehand: an
arrival that is not kept costs one subtraction. The random numbers are the sieve's own.
"""

from typing import NamedTuple

import numpy as np

from isinglass.dos.curve import Counts, Flags, Floats
from isinglass.kernels.jit import kernel

_NEVER = 2**62


class Sieve(NamedTuple):
    left: Counts  # arrivals until the next one that is kept, for each level
    due: Counts  # the number of that arrival
    rate: Floats  # the probability with which it is kept
    size: Floats
    seed: np.uint64


def new_sieve(earlier: Counts, size: float, random: np.random.Generator) -> Sieve:
    """For levels that have had `earlier` arrivals elsewhere. A size of 0 keeps nothing."""
    seed, rate = random.integers(2**64, dtype=np.uint64), np.minimum(1, size / (earlier + 1))
    gap = random.geometric(rate) if size else np.full(len(earlier), _NEVER)
    return Sieve(gap, earlier + gap, rate, np.full(len(earlier), float(size)), seed)


def restart(sieve: Sieve, levels: Flags, size: float) -> None:
    """From now on, treat these levels as a new sieve of this size would."""
    sieve.left[levels] = sieve.due[levels] = sieve.rate[levels] = 1
    sieve.size[levels] = size


@kernel(inline="always")
def _scrambled(word: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel(_nrt=False)
def draw_gap(sieve: Sieve, level: int) -> float:
    """Call when `left[level]` has reached 0. Returns the probability with which that arrival was kept."""
    kept_with, rate = sieve.rate[level], min(1.0, sieve.size[level] / sieve.due[level])
    word = _scrambled(_scrambled(sieve.seed + np.uint64(level)) + np.uint64(sieve.due[level]))
    uniform = (np.int64(word >> np.uint64(12)) + 0.5) / 2**52
    gap = 1 if rate == 1 else 1 + int(np.log(uniform) / np.log1p(-rate))
    sieve.left[level], sieve.rate[level] = gap, rate
    sieve.due[level] += gap
    return kept_with
