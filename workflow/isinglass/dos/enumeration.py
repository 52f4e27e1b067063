"""Exact densities of states of small networks, by visiting every configuration, and of the Ising model."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.dos.counting import MOST_ROWS, TILE, count_pairs
from isinglass.dos.curve import Counts, DensityOfStates, Signs, exact_curve
from isinglass.dos.limits import MAX_ENUMERATED_WEIGHTS, MAX_THREADS
from isinglass.dos.observables import checked_observer
from isinglass.dos.problem import checked_problem, whole_number
from isinglass.dos.samples import Samples
from isinglass.dos.sieve import new_sieve
from isinglass.dos.splits import Split, split
from isinglass.dos.systems.network import classifier_model
from isinglass.ising import exact_counts
from isinglass.kernels.lanes import LANES
from isinglass.progress import progress
from isinglass.seeds import generator

MAX_WORK = 2**42  # vector operations: about a quarter of an hour on one core
_MOST_MARGINS = 2**22  # of each part in one task
_FEWEST_TASKS_AT_ONCE = 16


def exact_density_of_states(
    inputs: ArrayLike,
    labels: ArrayLike,
    hidden: int = 0,
    *,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    teacher: ArrayLike | None = None,
    overlap: bool = False,
    examples: int = 0,
    seed: int = 1,
    threads: int = 1,
) -> DensityOfStates:
    """Count the ±1 weight configurations that misclassify exactly E patterns, for E = 0 … P.

    The arguments are those of `density_of_states`. The network may have up to 40 weights. Observables are
    exact at sparse levels. At the others they come from a uniform sample, which `seed` picks.
    """
    problem, threads = (
        checked_problem(inputs, labels, hidden),
        whole_number("threads", threads, 1, MAX_THREADS),
    )
    shape = problem.shape
    if shape.weight_count > MAX_ENUMERATED_WEIGHTS:
        raise _too_large(shape.weight_count, MAX_ENUMERATED_WEIGHTS)
    model, parts = classifier_model(problem), split(problem)
    folded = model.mirror is not None  # the last weight then stays at +1
    work = 2 ** (shape.weight_count - folded) * _cost(parts, shape.patterns)
    if work > MAX_WORK:
        raise _too_large(shape.weight_count, int(shape.weight_count - np.log2(work / MAX_WORK)))
    observer = checked_observer(model, seed, examples, (problem, labels), test, teacher, overlap)
    work /= 8  # for the samples, of which a sieve keeps many more than are measured
    keep = observer.samples_for(work) if observer else 0
    counts, samples = _enumerate(parts, shape.patterns, folded, keep, seed, threads)
    with np.errstate(divide="ignore"):
        ln_g = np.log(counts + counts[::-1] if folded else counts)
    curve = exact_curve(model.energy, ln_g, shape.weight_count, 2**shape.weight_count)
    return observer.describe(curve, samples, folded, work) if observer else curve


def _cost(parts: Split, patterns: int) -> float:
    """Vector operations for each configuration. A small low part cannot make up for the high part's tables."""
    return 2 + patterns * parts.rivals / LANES * max(1, 8 * TILE / 2 ** len(parts.low))


def _enumerate(
    parts: Split, patterns: int, folded: bool, keep: int, seed: int, threads: int
) -> tuple[Counts, Samples]:
    weight_count = len(parts.low) + len(parts.high)
    step = max(TILE, min(MOST_ROWS, 1 << (_MOST_MARGINS // (patterns * parts.rivals)).bit_length() >> 1))
    lows, highs = 2 ** len(parts.low), 2 ** (len(parts.high) - folded)

    def configurations(positions: Counts, numbers: NDArray) -> Signs:
        weights = np.zeros((len(numbers), weight_count), np.int8)
        bits = np.unpackbits(numbers.astype("<u8")[:, None].view(np.uint8), 1, len(positions), "little")
        weights[:, positions] = 1 - 2 * bits.view(np.int8)
        return weights

    def run(earlier: Counts, task: tuple[int, int]) -> tuple[Counts, list[Samples]]:
        columns = configurations(parts.low, task[0] + np.arange(max(TILE, min(step, lows))))
        rows = configurations(parts.high, task[1] + np.arange(min(step, highs)))
        sieve, found = new_sieve(earlier, keep, generator(seed, "sieve", task)), []
        for kept in count_pairs(parts.low_margins(columns), lows, -parts.high_margins(rows), sieve):
            row, column = kept[:, :2].T.astype(np.intp)
            found.append(Samples.of(rows[row] + columns[column], kept[:, 2], 0, kept[:, 3], 1))
        return sieve.due - sieve.left - earlier, found

    tasks, done = product(range(0, lows, step), range(0, highs, step)), 0
    counts, samples = np.zeros(patterns + 1, np.int64), Samples.none(weight_count)
    with progress(2**weight_count, "enumerating", "states") as bar, ThreadPoolExecutor(threads) as pool:
        # The sieves of a wave know the counts of the earlier waves, which do not depend on the threads.
        while wave := list(islice(tasks, max(_FEWEST_TASKS_AT_ONCE, done))):
            found, done = [], done + len(wave)
            for more, kept in (pool.map if threads > 1 else map)(partial(run, counts.copy()), wave):
                counts += more
                found += kept
                bar.update(int(more.sum()) << folded)
            samples = samples.joined(found)
    return counts, samples


def exact_ising_density_of_states(size: int) -> DensityOfStates:
    size = whole_number("size", size, 2, exact_counts.MAX_SIZE)
    sites = size**2
    return exact_curve(
        4 * np.arange(sites + 1) - 2 * sites, exact_counts.exact_ln_counts(size), sites, moves=0
    )


def _too_large(count: int, most: int) -> ValueError:
    return ValueError(
        f"too large to enumerate: {count:,} weights have 2^{count} configurations, and with these "
        f"patterns the limit is {most} weights; use density_of_states instead"
    )
