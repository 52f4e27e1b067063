"""The perceptron with ±1 weights.

Each pattern keeps the half field ⌊(σ W·ξ − [σ = −1]) / 2⌋. It is negative exactly when the pattern is
misclassified, with sgn(0) = +1, and flipping weight i adds ∓σξᵢ to it. A proposal writes the new fields
to a spare row, so a move is one pass over the patterns whether or not it is accepted.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.problem import Problem
from isinglass.dos.systems.base import Model, below
from isinglass.dos.systems.integers import Integers, narrowest_type
from isinglass.kernels.lanes import (
    add_multiple,
    filled,
    in_blocks,
    load,
    minus_one_if_negative,
    prefetch,
    store,
    total,
)

_NEGATE_EVERY = 128


class Perceptron(NamedTuple):
    """Moves flip one weight or, as move N, all of them."""

    weights: NDArray[np.int8]
    fields: Integers  # the current and the proposed row
    current: NDArray[np.intp]  # which row of `fields` is which
    columns: Integers  # σξᵢ
    field_sums: Integers  # the field of W plus that of −W, which is the same for every W
    negates: bool  # W → −W does the work of folding where ties forbid that

    def choose(self, bits: int) -> int:
        size = self.weights.size
        return size if self.negates and bits % _NEGATE_EVERY == 0 else below(bits, size)

    def propose(self, move: int, upcoming: int) -> int:
        fields, now = self.fields, self.current[0]
        flips_one = move < self.weights.size
        factor = -self.weights[move if flips_one else 0]
        minus_errors = filled(fields, 0)
        for block in range(fields.shape[1]):
            if flips_one:
                prefetch(self.columns, upcoming, block)
                field = add_multiple(load(fields, now, block), factor, load(self.columns, move, block))
            else:
                field = add_multiple(load(self.field_sums, 0, block), -1, load(fields, now, block))
            store(fields, 1 - now, block, field)
            minus_errors = add_multiple(minus_errors, 1, minus_one_if_negative(fields, field))
        return -total(minus_errors)

    def commit(self, move: int) -> None:
        weights = self.weights
        self.current[0] = 1 - self.current[0]
        if move < weights.size:
            weights[move] = -weights[move]
        else:
            for index in range(weights.size):
                weights[index] = -weights[index]


def field_type(patterns: Integers) -> type[np.signedinteger]:
    """A type that holds every half field, and every entry of the patterns."""
    magnitudes = np.abs(patterns)
    return narrowest_type(max(magnitudes.sum(axis=1, dtype=np.int64).max() // 2 + 2, magnitudes.max()))


def perceptron_model(problem: Problem) -> Model:
    patterns = problem.integer_patterns()
    signed = patterns * (2 * problem.targets - 1).astype(np.int8)[:, None]
    sums, loses_ties = signed.sum(axis=1, dtype=np.int64), 1 - problem.targets
    start, negated = (sums - loses_ties) // 2, (-sums - loses_ties) // 2
    symmetric = bool(np.all(sums % 2))  # an odd sum of ±ξᵢ is never zero
    kind = field_type(patterns)
    columns, field_sums = in_blocks(signed.T, signed.dtype), in_blocks((start + negated)[None], kind)

    def new_system() -> Perceptron:
        fields = in_blocks(np.stack([start, start]), kind)
        weights, current = np.ones(problem.shape.weight_count, np.int8), np.zeros(1, np.intp)
        return Perceptron(weights, fields, current, columns, field_sums, negates=not symmetric)

    return Model(
        new_system=new_system,
        energy=np.arange(len(patterns) + 1),
        weight_count=problem.shape.weight_count,
        symmetric=symmetric,
        memory=problem.shape.weight_count,
        move_cost=columns.shape[1],
        identity=("perceptron", columns, problem.targets),
    )
