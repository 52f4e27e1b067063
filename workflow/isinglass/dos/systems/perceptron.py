"""The perceptron with ±1 weights, with a vector lane for each walker or for each pattern.

Each pattern keeps the half field ⌊(σ W·ξ − [σ = −1]) / 2⌋. It is negative exactly when the pattern is
misclassified, with sgn(0) = +1, and flipping weight i adds ∓σξᵢ to it. A move is one pass over the patterns
whether or not it is accepted. Where ties forbid folding, move N negates all the weights in its stead.
A team's further moves are swaps.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Counts, Signs
from isinglass.dos.systems.base import Model, Team
from isinglass.dos.systems.forward import EXACT_IN_FLOAT32, Classifier
from isinglass.dos.systems.integers import Integers, narrowest_type
from isinglass.dos.systems.swaps import MOST_FEATURES, swaps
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
    sign_bit,
    store,
    total,
    where,
)
from isinglass.seeds import generator

_MOST_REPEATS = 4
# A team's fields are LANES times one walker's. Once they outgrow the second cache, a lone walker is faster,
# until the patterns outgrow the last cache and a team gains by reading them once for all.
_SMALL_FIELD_BYTES = 12288
_LARGE_PATTERN_BYTES = 2**24


class PerceptronTeam(NamedTuple):
    """`fields` are those of the last proposal. The next pass takes it back for the walkers that refused it."""

    weights: Signs
    fields: NDArray[np.number]  # (pattern, walker)
    undo: NDArray[np.number]  # for each walker, the multiple of the last column that is still to be added
    last: NDArray[np.uintp]
    columns: NDArray[np.number]  # (move, pattern): σξᵢ, the field of W plus that of −W, and σ(ξᵢ − s ξⱼ)
    swaps: Counts
    negation: int  # the number of that move, or −1
    order: Counts  # the moves of a sweep

    def choose(self, turn: int, step: int, bits: int) -> int:
        return self.order[np.uintp(turn)]

    def propose(self, move: int, levels: Vector) -> Vector:
        fields, undo = self.fields, load(self.undo, 0)
        old, new = self.columns[self.last[0]], self.columns[np.uintp(move)]
        errors = sign_bit(filled(0, fields))
        if move != self.negation:
            factor = converted(_flipping(self.weights, self.swaps, move) * -1, fields)
            for row in range(len(fields)):
                field = add_product(add_product(load(fields, row), undo, old[row]), factor, new[row])
                store(fields, row, field)
                errors = errors + sign_bit(field)
        else:
            for row in range(len(fields)):
                field = filled(new[row], fields) - add_product(load(fields, row), undo, old[row])
                store(fields, row, field)
                errors = errors + sign_bit(field)
        return converted(errors, np.int32)

    def settle(self, move: int, accepted: Vector) -> None:
        weights, fields, nothing = self.weights, self.fields, filled(0, self.fields)
        if move != self.negation:
            flipping = _flipping(weights, self.swaps, move)
            store(self.undo, 0, where(accepted, nothing, converted(flipping, fields)))
            self.last[0] = move
            signs = where(accepted, flipping * flipping * -2 + 1, 1)
            if move >= len(weights):
                move, other = self.swaps[move, 0], self.swaps[move, 1]
                store(weights, other, load(weights, other) * signs)
            store(weights, move, load(weights, move) * signs)
            return
        for index in range(len(weights)):
            store(weights, index, load(weights, index) * where(accepted, filled(-1, weights), 1))
        for pattern in range(len(fields)):
            field = load(fields, pattern)
            store(
                fields, pattern, where(accepted, field, filled(self.columns[move, pattern], fields) - field)
            )
        store(self.undo, 0, nothing)

    def blank(self) -> Vector:
        return filled(0, np.int32)


@kernel(inline="always")
def _flipping(weights: Signs, swaps: Counts, move: int) -> Vector:
    """The weight that the move would flip, or the first of two; 0 where a swap changes nothing."""
    if move < len(weights):
        return load(weights, move)
    first = load(weights, swaps[move, 0])
    return where(first == load(weights, swaps[move, 1]) * -swaps[move, 2], first, 0)


class LonePerceptron(NamedTuple):
    """The same for one walker."""

    weights: Signs
    fields: Integers  # (block, pattern)
    last: NDArray[np.intp]  # the last move, and the multiple of its column that is still to be added
    columns: Integers
    field_sums: Integers

    def choose(self, turn: int, step: int, bits: int) -> int:
        return turn

    def propose(self, move: int, levels: Vector) -> Vector:
        fields, last, undo = self.fields, self.last[0], self.last[1]
        flips_one = move < len(self.weights)
        weight = self.weights[np.uintp(move if flips_one else 0), 0]
        errors = filled(0, fields)
        for block in range(len(fields)):
            field = load(fields, block)
            if undo:
                field = field + converted(load(self.columns, (last, block)) * undo, fields)
            if flips_one:
                field = field - converted(load(self.columns, (move, block)) * weight, fields)
            else:
                field = load(self.field_sums, block) - field
            store(fields, block, field)
            errors = errors + sign_bit(field)
        return alone(total(converted(errors, np.int32)), np.int32)

    def settle(self, move: int, accepted: Vector) -> None:
        weights, taken = self.weights, count(accepted)
        if move < len(weights):
            weight = weights[np.uintp(move), 0]
            self.last[0], self.last[1] = move, 0 if taken else weight
            weights[np.uintp(move), 0] = -weight if taken else weight
            return
        self.last[1] = 0
        if taken:
            for index in range(len(weights)):
                weights[index, 0] *= -1
        else:
            for block in range(len(self.fields)):
                store(self.fields, block, load(self.field_sums, block) - load(self.fields, block))

    def blank(self) -> Vector:
        return alone(0, np.int32)


def field_type(classifier: Classifier) -> type[np.signedinteger]:
    """A type that holds every half field, and every entry of the patterns."""
    return narrowest_type(max(classifier.largest_field // 2 + 2, np.abs(classifier.patterns).max()))


def _team_type(classifier: Classifier) -> type[np.number]:
    """Floats multiply and add in one instruction, and hold whole numbers exactly up to a limit."""
    whole = field_type(classifier)
    if whole is np.int16 and classifier.shape.patterns <= np.iinfo(whole).max:  # it also counts the errors
        return whole
    if classifier.largest_field + 2 <= EXACT_IN_FLOAT32:
        return np.float32
    return np.int32 if whole is np.int32 else np.float64


def signed_patterns(classifier: Classifier) -> Integers:
    return classifier.patterns * (2 * classifier.targets - 1).astype(np.int8)[:, None]


def half_fields(classifier: Classifier, configurations: Signs) -> NDArray[np.int64]:
    """(configuration, pattern)"""
    fields = classifier.fields(configurations).astype(np.int64)
    return np.where(classifier.targets, fields, -fields - 1) >> 1


def _sweep(classifier: Classifier) -> Counts:
    """Features that move the fields more than most come round more often, and then in no spatial order."""
    sizes = np.sqrt(sum((part**2).sum(axis=0) for part in classifier.scaled_blocks()))
    repeats = (sizes // max(1, np.quantile(sizes, 0.25))).clip(1, _MOST_REPEATS)
    if repeats.max() == 1:
        return np.arange(len(sizes))
    features = np.arange(len(sizes)).repeat(repeats.astype(int))
    rounds = np.arange(len(features)) - np.searchsorted(features, features)
    return features[
        np.argsort((rounds + generator(0, "sweep").random(len(sizes))[features]) / repeats[features])
    ]


def perceptron_model(classifier: Classifier, in_teams: bool = False, swapping: bool = False) -> Model:
    patterns, features = classifier.patterns.shape
    ones = np.ones((1, features), np.int8)
    field_sums = half_fields(classifier, np.concatenate([ones, -ones])).sum(axis=0, keepdims=True)
    pairs = swaps(classifier) if swapping else np.empty((0, 3), np.int64)
    kind, turns = _team_type(classifier), features + classifier.can_tie + len(pairs)
    new_team: Callable[[Signs], Team]
    field_bytes = patterns * np.dtype(kind).itemsize
    if in_teams or field_bytes <= _SMALL_FIELD_BYTES or classifier.patterns.nbytes >= _LARGE_PATTERN_BYTES:
        signed, first_swap = signed_patterns(classifier).T, features + classifier.can_tie
        columns = aligned(np.broadcast_to(field_sums, (turns, patterns)), kind)
        columns[:features] = signed
        columns[first_swap:] = columns[pairs[:, 0]] - pairs[:, 2:].astype(kind) * columns[pairs[:, 1]]
        order = np.append(_sweep(classifier), np.arange(features, turns))
        by_move = np.pad(pairs, ((first_swap, 0), (0, 0)))
        team_size, new_team = LANES, partial(_new_team, classifier, columns, by_move, order)
        turns = len(order)
    else:
        columns = in_blocks(signed_patterns(classifier).T, classifier.patterns.dtype)
        field_sums = in_blocks(field_sums, field_type(classifier))[0]
        team_size, new_team = 1, partial(_new_lone_walker, classifier, columns, field_sums)

    can_swap = team_size > 1 and features <= MOST_FEATURES and not swapping
    return Model(
        new_team=new_team,
        levels_of=classifier.errors,
        team_size=team_size,
        energy=np.arange(patterns + 1),
        weight_count=features,
        turns=turns,
        mirror=None if classifier.can_tie else classifier.last_layer,
        memory=features,
        move_cost=-(-field_bytes // 64),
        identity=("perceptron", classifier.patterns, classifier.targets),
        witnesses=partial(witnesses, classifier),
        with_margins=lambda: (perceptron_model(classifier, in_teams=True), classifier.lengths),
        with_swaps=partial(perceptron_model, classifier, in_teams, swapping=True) if can_swap else None,
    )


def _new_team(
    classifier: Classifier, columns: NDArray[np.number], by_move: Counts, order: Counts, configurations: Signs
) -> PerceptronTeam:
    return PerceptronTeam(
        weights=aligned(configurations.T, np.int8),
        fields=aligned(half_fields(classifier, configurations).T, columns.dtype),
        undo=aligned(np.zeros((1, LANES)), columns.dtype),
        last=np.zeros(1, np.uintp),
        columns=columns,
        swaps=by_move,
        order=order,
        negation=classifier.shape.features if classifier.can_tie else -1,
    )


def _new_lone_walker(
    classifier: Classifier, columns: Integers, field_sums: Integers, configuration: Signs
) -> LonePerceptron:
    fields = in_blocks(half_fields(classifier, configuration), field_sums.dtype)[0]
    return LonePerceptron(configuration.T.copy(), fields, np.zeros(2, np.intp), columns, field_sums)
