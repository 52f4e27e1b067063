"""The network with one hidden layer and ±1 weights, under a sign or an argmax output.

Hidden units keep the half field ⌊W·ξ / 2⌋, which is negative exactly when they output −1. Outputs keep
the key score × stride + rank, where the lowest class has the highest rank. The largest key then settles
the argmax together with its ties, and its low bits name the winner. A sign output is the single key
2 × score + 1 competing with the constant 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.problem import Problem
from isinglass.dos.systems.base import Model, below
from isinglass.dos.systems.integers import Integers, narrowest_type
from isinglass.dos.systems.perceptron import field_type, perceptron_model
from isinglass.kernels.lanes import (
    add_multiple,
    count_matches,
    filled,
    in_blocks,
    load,
    maximum,
    minus_one_if_negative,
    store,
)

# Output weights are few but move the energy furthest, so they get more than their share of proposals.
_DRAWS = 128
_OUTPUT_DRAWS = 38


class Network(NamedTuple):
    """Weights run over (unit, feature), then (unit, output). One more move negates a sign output's."""

    weights: NDArray[np.int8]
    fields: Integers  # a row for each hidden unit, and one for the proposal
    keys: Integers  # a row for each output, twice: current and proposed
    current: NDArray[np.intp]  # the first current row of `keys`
    columns: Integers  # ξᵢ
    ranks: Integers  # of the correct classes
    stride: int
    floor: int  # the key to beat
    patterns: int
    negates: bool  # a sign output that can tie, and so cannot be folded

    def choose(self, bits: int) -> int:
        first_layer = (self.fields.shape[0] - 1) * self.columns.shape[0]
        draw = bits % _DRAWS
        if self.negates and draw == 0:
            return self.weights.size
        if draw < _OUTPUT_DRAWS:
            return first_layer + below(bits, self.weights.size - first_layer)
        return below(bits, first_layer)

    def propose(self, move: int, upcoming: int) -> int:
        weights, fields, keys, stride = self.weights, self.fields, self.keys, self.stride
        hidden, features, outputs = fields.shape[0] - 1, self.columns.shape[0], keys.shape[0] // 2
        first_layer, now = hidden * features, self.current[0]
        spare = outputs - now
        if move < first_layer:
            unit, feature = divmod(move, features)
        else:
            unit, flipped_output = divmod(move - first_layer, outputs)
        correct = 0
        for block in range(fields.shape[1]):
            best = filled(keys, self.floor)
            if move < first_layer:
                old = load(fields, unit, block)
                new = add_multiple(old, -weights[move], load(self.columns, feature, block))
                store(fields, hidden, block, new)
                # An activation is 1 + 2 × minus_one_if_negative.
                change = add_multiple(minus_one_if_negative(keys, new), -1, minus_one_if_negative(keys, old))
                change = add_multiple(filled(keys, 0), 2 * stride, change)
                for output in range(outputs):
                    weight = weights[np.uintp(first_layer + unit * outputs + output)]
                    key = add_multiple(load(keys, now + output, block), weight, change)
                    store(keys, spare + output, block, key)
                    best = maximum(best, key)
            elif move < weights.size:
                step = -2 * stride * weights[move]
                negative = minus_one_if_negative(keys, load(fields, unit, block))
                change = add_multiple(filled(keys, step), 2 * step, negative)
                for output in range(outputs):
                    key = add_multiple(load(keys, now + output, block), int(output == flipped_output), change)
                    store(keys, spare + output, block, key)
                    best = maximum(best, key)
            else:
                key = add_multiple(filled(keys, 2), -1, load(keys, now, block))
                store(keys, spare, block, key)
                best = maximum(best, key)
            correct += count_matches(best, stride - 1, load(self.ranks, 0, block))
        return self.patterns - correct

    def commit(self, move: int) -> None:
        weights, fields = self.weights, self.fields
        hidden, features = fields.shape[0] - 1, self.columns.shape[0]
        self.current[0] = self.keys.shape[0] // 2 - self.current[0]
        if move == weights.size:
            for index in range(hidden * features, weights.size):
                weights[index] = -weights[index]
            return
        weights[move] = -weights[move]
        if move < hidden * features:
            for block in range(fields.shape[1]):
                store(fields, move // features, block, load(fields, hidden, block))


def network_model(problem: Problem) -> Model:
    patterns, hidden, outputs = problem.integer_patterns(), problem.hidden, problem.shape.outputs
    stride = 1 << (problem.classes - 1).bit_length()
    kind, key_kind = field_type(patterns), narrowest_type(stride * (hidden + 4))
    if outputs == 1:
        output_ranks, correct_ranks, floor = np.ones(1, int), problem.targets, 0
    else:
        output_ranks = np.arange(outputs)[::-1]
        correct_ranks, floor = output_ranks[problem.targets], -stride * hidden
    field = patterns.sum(axis=1, dtype=np.int64) // 2
    keys = np.where(field < 0, -hidden, hidden) * stride + output_ranks[:, None]
    columns = in_blocks(patterns.T, patterns.dtype)
    ranks = in_blocks(correct_ranks[None], key_kind, padding=-1)

    def new_system() -> Network:
        return Network(
            weights=np.ones(problem.shape.weight_count, np.int8),
            fields=in_blocks(np.broadcast_to(field, (hidden + 1, len(field))), kind),
            keys=in_blocks(np.concatenate([keys, keys]), key_kind),
            current=np.zeros(1, np.intp),
            columns=columns,
            ranks=ranks,
            stride=stride,
            floor=floor,
            patterns=len(patterns),
            negates=outputs == 1 and hidden % 2 == 0,
        )

    return Model(
        new_system=new_system,
        energy=np.arange(len(patterns) + 1),
        weight_count=problem.shape.weight_count,
        symmetric=outputs == 1 and hidden % 2 == 1,  # an odd number of votes cannot tie
        memory=patterns.shape[1] + hidden * outputs,
        move_cost=columns.shape[1] * (outputs + 2),
        identity=("network", columns, problem.targets, hidden),
    )


def classifier_model(problem: Problem) -> Model:
    return network_model(problem) if problem.hidden else perceptron_model(problem)
