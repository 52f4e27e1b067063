"""Exact densities of states of small networks, by visiting every configuration."""

import numpy as np
from numpy.typing import ArrayLike

from isinglass.dos.curve import Counts, DensityOfStates, exact_curve
from isinglass.dos.network import Network, classifier_model
from isinglass.dos.perceptron import Perceptron
from isinglass.dos.problem import MAX_ENUMERATED_WEIGHTS, checked_problem
from isinglass.dos.system import NO_ALLOCATION
from isinglass.jit import kernel, trailing_zeros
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
    if problem.weights > MAX_ENUMERATED_WEIGHTS:
        raise _too_large(problem.weights, MAX_ENUMERATED_WEIGHTS)
    model = classifier_model(problem)
    states = 2**model.weights
    if states * model.move_cost > MAX_WORK:
        raise _too_large(model.weights, (MAX_WORK // model.move_cost).bit_length() - 1)
    system, counts = model.new_system(), np.zeros(len(model.energy), dtype=np.int64)
    chunk = 2**26 // model.move_cost
    with progress(states, "enumerating", "states") as bar:
        for first in range(0, states, chunk):
            last = min(first + chunk, states)
            _count(system, first, last, counts)
            bar.update(last - first)
    with np.errstate(divide="ignore"):
        return exact_curve(model.energy, np.log(counts), model.weights, states)


def _too_large(weights: int, most: int) -> ValueError:
    return ValueError(
        f"too large to enumerate: {weights:,} weights have 2^{weights} configurations, and with these "
        f"patterns the limit is {most} weights; use density_of_states instead"
    )
