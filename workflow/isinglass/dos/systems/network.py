"""The network with one hidden layer and ±1 weights, under a sign or an argmax output.

Hidden units keep the half field ⌊W·ξ / 2⌋, which is negative exactly when they output −1. Outputs keep
the key score × stride + rank, where the lowest class has the highest rank. The largest key then settles
the argmax together with its ties, and its low bits name the winner. A sign output is the single key
2 × score + 1 competing with the constant 0.

A walker walks alone, with a lane for each pattern: the fields of a whole team would not fit the cache.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Signs
from isinglass.dos.systems.base import Model
from isinglass.dos.systems.forward import Classifier
from isinglass.dos.systems.integers import Integers, narrowest_type
from isinglass.dos.systems.perceptron import field_type, perceptron_model
from isinglass.dos.systems.witnesses import witnesses
from isinglass.kernels.jit import kernel
from isinglass.kernels.lanes import (
    LANES,
    Vector,
    add_product,
    aligned,
    alone,
    converted,
    count,
    filled,
    in_blocks,
    load,
    maximum,
    store,
)

# Output weights are few but move the energy furthest, so they get more than their share of proposals: the
# first few of every cycle. A random order would cost the processor a wrong guess for every third move.
_CYCLE, _OUTPUT_STEPS = 16, 5
_NEGATE_EVERY = 128


class Network(NamedTuple):
    """Weights run over (unit, feature), then (unit, output). One more move negates a sign output's."""

    weights: Signs
    fields: Integers  # a row for each hidden unit, and a spare one for the proposal
    rows: NDArray[np.uintp]  # which is which, with the spare one last
    keys: Integers  # (current or proposed, block × output, pattern)
    current: NDArray[np.intp]  # which half of `keys` is which
    factors: Integers  # room for a vector for each output
    columns: Integers  # ξᵢ
    ranks: Integers  # of the correct classes
    stride: int
    floor: int  # the key to beat
    patterns: int
    negates: bool  # a sign output that can tie, and so cannot be folded

    def choose(self, turn: int, step: int, bits: int) -> int:
        first_layer = (len(self.rows) - 1) * len(self.columns)
        if self.negates and step % _NEGATE_EVERY == 0:
            return len(self.weights)
        if step % _CYCLE < _OUTPUT_STEPS:
            return first_layer + (bits * (len(self.weights) - first_layer) >> 32)
        return turn

    def propose(self, move: int, levels: Vector) -> Vector:
        weights, fields, keys, stride, factors = (
            self.weights,
            self.fields,
            self.keys,
            self.stride,
            self.factors,
        )
        hidden, features, outputs = len(self.rows) - 1, len(self.columns), len(factors)
        first_layer, now = hidden * features, self.current[0]
        weight = weights[np.uintp(min(move, len(weights) - 1)), 0]
        if move < first_layer:
            unit, feature = _divided(move, features)
            for output in range(outputs):
                vote = weights[np.uintp(first_layer + unit * outputs + output), 0]
                store(factors, output, filled(2 * stride * vote, keys))
        else:
            unit, flipped = _divided(move - first_layer, outputs)
            for output in range(outputs):
                store(factors, output, filled(-2 * stride * weight * (output == flipped), keys))
        row, spare_row, correct = self.rows[np.uintp(unit)], self.rows[np.uintp(hidden)], 0
        for block in range(fields.shape[1]):
            best, old = filled(self.floor, keys), load(fields, (row, block))
            # An activation is 1 + 2 × converted(field < 0).
            if move < first_layer:
                new = old - converted(load(self.columns, (feature, block)) * weight, fields)
                store(fields, (spare_row, block), new)
                change = converted(new < 0, keys) - converted(old < 0, keys)
            elif move < len(weights):
                change = converted(old < 0, keys) * 2 + 1
            else:  # the only key k becomes 2 − k
                change = filled(1, keys) - load(keys, (now, block))
                store(factors, 0, filled(2, keys))
            first = block * outputs
            for output in range(outputs):
                key = add_product(load(keys, (now, first + output)), change, load(factors, output))
                store(keys, (1 - now, first + output), key)
                best = maximum(best, key)
            correct += count(best & (stride - 1) == load(self.ranks, (0, block)))
        return alone(self.patterns - correct, np.int32)

    def settle(self, move: int, accepted: Vector) -> None:
        if not count(accepted):
            return
        weights, rows = self.weights, self.rows
        hidden, features = len(rows) - 1, len(self.columns)
        self.current[0] = 1 - self.current[0]
        if move == len(weights):
            for index in range(hidden * features, len(weights)):
                weights[index, 0] *= -1
            return
        weights[np.uintp(move), 0] *= -1
        if move < hidden * features:
            unit, spare = np.uintp(_divided(move, features)[0]), np.uintp(hidden)
            rows[unit], rows[spare] = rows[spare], rows[unit]

    def blank(self) -> Vector:
        return alone(0, np.int32)


@kernel(inline="always")
def _divided(number: int, divisor: int) -> tuple[np.intp, np.intp]:
    """`divmod`, without its care for negative numbers."""
    quotient = np.intp(np.uint32(number) // np.uint32(divisor))
    return quotient, number - quotient * divisor


def network_model(classifier: Classifier) -> Model:
    shape = classifier.shape
    hidden, outputs = shape.hidden, shape.outputs
    stride = 1 << (shape.classes - 1).bit_length()
    kind, key_kind = field_type(classifier), narrowest_type(stride * (hidden + 4))
    if outputs == 1:
        output_ranks, correct_ranks, floor = np.ones(1, int), classifier.targets, 0
    else:
        output_ranks = np.arange(outputs)[::-1]
        correct_ranks, floor = output_ranks[classifier.targets], -stride * hidden
    columns = in_blocks(classifier.patterns.T, classifier.patterns.dtype)
    ranks = in_blocks(correct_ranks[None], key_kind, padding=-1)

    def new_team(configuration: Signs) -> Network:
        fields = classifier.hidden_fields(configuration)
        keys = classifier.scores(configuration, fields)[0].astype(np.int64) * stride + output_ranks[:, None]
        return Network(
            weights=configuration.T.copy(),
            fields=in_blocks(np.concatenate([fields[0], fields[0, :1]]).astype(np.int64) >> 1, kind),
            keys=in_blocks(np.tile(in_blocks(keys, key_kind).swapaxes(0, 1).ravel(), (2, 1)), key_kind),
            rows=np.arange(hidden + 1, dtype=np.uintp),
            factors=aligned(np.zeros((outputs, LANES)), key_kind),
            current=np.zeros(1, np.intp),
            columns=columns,
            ranks=ranks,
            stride=stride,
            floor=floor,
            patterns=shape.patterns,
            negates=outputs == 1 and hidden % 2 == 0,
        )

    return Model(
        new_team=new_team,
        levels_of=classifier.errors,
        team_size=1,
        energy=np.arange(shape.patterns + 1),
        weight_count=shape.weight_count,
        turns=hidden * shape.features,
        mirror=classifier.last_layer
        if outputs == 1 and hidden % 2
        else None,  # an odd number of votes cannot tie
        memory=shape.features + hidden * outputs,
        move_cost=columns.shape[1] * (outputs + 2) + 16,
        identity=("network", classifier.patterns, classifier.targets, hidden),
        witnesses=partial(witnesses, classifier),
    )


def classifier_model(classifier: Classifier) -> Model:
    return network_model(classifier) if classifier.shape.hidden else perceptron_model(classifier)
