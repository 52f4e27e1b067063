"""Exact densities of states of small networks, by visiting every configuration, and of the Ising model."""

import numpy as np
from numpy.typing import ArrayLike

from isinglass.dos.curve import Counts, DensityOfStates, exact_curve
from isinglass.dos.limits import MAX_ENUMERATED_WEIGHTS
from isinglass.dos.problem import checked_problem, whole_number
from isinglass.dos.systems.base import NO_ALLOCATION
from isinglass.dos.systems.network import Network, classifier_model
from isinglass.dos.systems.perceptron import Perceptron
from isinglass.ising import exact_counts
from isinglass.kernels.jit import kernel, trailing_zeros
from isinglass.progress import progress

# Configurations × vector operations in each: about a minute.
MAX_WORK = 2**36


@kernel(**NO_ALLOCATION)
def _count(system: Perceptron | Network, first: int, last: int, counts: Counts) -> None:
    """Follow the cyclic Gray code, in which step k flips the weight numbered by k's lowest set bit."""
    for step in range(first, last):
        move = min(trailing_zeros(step), system.weights.size - 1)
        counts[np.uintp(system.propose(move, move))] += 1
        system.commit(move)


def exact_density_of_states(inputs: ArrayLike, labels: ArrayLike, hidden: int = 0) -> DensityOfStates:
    """Count the ±1 weight configurations that misclassify exactly E patterns, for E = 0 … P.

    The arguments are those of `density_of_states`. The network may have up to 32 weights.
    """
    problem = checked_problem(inputs, labels, hidden)
    if problem.shape.weight_count > MAX_ENUMERATED_WEIGHTS:
        raise _too_large(problem.shape.weight_count, MAX_ENUMERATED_WEIGHTS)
    model = classifier_model(problem)
    states = 2**model.weight_count
    if states * model.move_cost > MAX_WORK:
        raise _too_large(model.weight_count, (MAX_WORK // model.move_cost).bit_length() - 1)
    system, counts = model.new_system(), np.zeros(len(model.energy), dtype=np.int64)
    chunk = 2**26 // model.move_cost
    with progress(states, "enumerating", "states") as bar:
        for first in range(0, states, chunk):
            last = min(first + chunk, states)
            _count(system, first, last, counts)
            bar.update(last - first)
    with np.errstate(divide="ignore"):
        return exact_curve(model.energy, np.log(counts), model.weight_count, states)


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
