"""The flat-histogram loop, for every system and schedule.

A table gives ln g for each level, and a move is accepted with probability g(E)/g(E′). Under a guide the
table goes on with ln g of the guide's rungs, and a configuration takes the lower of its two entries. The
walk is then about flat on both ladders, and a visit counts for each entry with the share g_lower/g_entry.

Moves sweep over the weights in order, which forgets a configuration about twice as fast as random choice.
They skip some at random, since a sweep whose moves were all accepted would only negate the weights.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Counts, Floats, Signs
from isinglass.dos.guide import Guide, rung_of
from isinglass.dos.sieve import Sieve, draw_gap
from isinglass.dos.systems.base import NO_ALLOCATION
from isinglass.dos.systems.lattice import LatticeTeam
from isinglass.dos.systems.network import Network
from isinglass.dos.systems.perceptron import LonePerceptron, PerceptronTeam
from isinglass.kernels.exponentials import fill_exponentials
from isinglass.kernels.jit import kernel
from isinglass.kernels.lanes import Vector, converted, gather, load_like, maximum, minimum, store, where
from isinglass.kernels.xoshiro import Words, fill

# Named here, and not by their protocol, so that an edit to any of them invalidates the compiled walk.
AnyTeam = PerceptronTeam | LonePerceptron | Network | LatticeTeam

BATCH = 1024  # moves of a whole team, whose random numbers are drawn together
TALLY_EVERY = 16
# The rows of Log.places
LEVEL, RUNG, TRIP, AGE, OWN_TABLE = range(5)
# The columns of Log.tallies
VISITS, TRIPS, LAST_TRIP = range(3)
_SKIPS = 96  # of 256


class Course(NamedTuple):
    turns: int
    mirror: int  # level k has the entry min(k, mirror − k)
    first_rung: int  # the entry of the guide's lowest rung
    home_low: int  # the entries of typical configurations: their rungs, if there is a guide
    home_high: int
    memory: int  # the least number of moves in a trip


class Log(NamedTuple):
    """Where a team's walkers are, and where they have been."""

    places: NDArray[np.int32]  # (row, walker)
    tallies: Floats  # (walker, entry, column)
    turn: Counts
    random: Words


class Net(NamedTuple):
    """Room for the configurations that a sieve keeps."""

    weights: Signs  # (catch, weight)
    notes: Floats  # (catch, [level, walker, the rate at which it was kept, its share])
    used: Counts


class Scratch(NamedTuple):
    words: Words
    bits: NDArray[np.uint32]  # the same memory
    thresholds: NDArray[np.float32]


@kernel(inline="always")
def _visit(tally: Floats, share: float, trip: int) -> None:
    tally[VISITS] += share
    tally[TRIPS] += tally[LAST_TRIP] != trip
    tally[LAST_TRIP] = trip


@kernel(**NO_ALLOCATION)
def _catch(weights: Signs, walker: int, level: int, share: float, rate: float, net: Net) -> None:
    row = net.used[0]
    net.used[0] += 1
    for index in range(len(weights)):
        net.weights[row, index] = weights[index, walker]
    net.notes[row, 0], net.notes[row, 1], net.notes[row, 2], net.notes[row, 3] = level, walker, rate, share


@kernel(inline="always")
def _folded(levels: Vector, course: Course) -> Vector:
    return minimum(levels, levels * -1 + course.mirror)


@kernel(inline="always")
def _count_trips(places: NDArray[np.int32], bearing: Vector, course: Course) -> None:
    """A walker that is at home, and has had time to forget, starts a new trip."""
    age = minimum(load_like(places, AGE, bearing) + TALLY_EVERY, course.memory)
    is_home = minimum(maximum(bearing, course.home_low), course.home_high) == bearing
    sets_out = is_home & (age == course.memory)
    store(places, TRIP, load_like(places, TRIP, bearing) - converted(sets_out, np.int32))
    store(places, AGE, where(sets_out, age * 0, age))


@kernel(inline="always")
def _tally(
    weights: Signs, course: Course, guided: bool, table: NDArray, log: Log, sieve: Sieve, net: Net
) -> None:
    places = log.places
    for walker in range(places.shape[1]):
        level, trip, share = places[LEVEL, walker], places[TRIP, walker], 1.0
        entry = np.uintp(min(level, course.mirror - level))
        if guided:
            rung = np.uintp(places[RUNG, walker])
            excess = np.float64(table[entry]) - table[rung]
            lesser = np.exp(-abs(excess))
            share = lesser if excess > 0 else 1.0
            _visit(log.tallies[walker, rung], 1.0 if excess > 0 else lesser, trip)
        _visit(log.tallies[walker, entry], share, trip)
        sieve.left[entry] -= 1
        if sieve.left[entry] == 0:
            _catch(weights, walker, level, share, draw_gap(sieve, entry), net)


@kernel(inline="always")
def _add_gains(places: NDArray[np.int32], course: Course, table: NDArray, gains: Floats) -> None:
    for walker in range(places.shape[1]):
        level = places[LEVEL, walker]
        table[np.uintp(min(level, course.mirror - level) + places[OWN_TABLE, walker])] += gains[walker]


@kernel(inline="always")
def _next_move(team: AnyTeam, course: Course, step: int, turn: int, word: Any) -> tuple[int, int, Any]:
    """The order of moves need not be very random, so Knuth's congruential generator will do."""
    word = word * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    bits: Any = np.int64(word >> np.uint64(24))
    turn += 1 + (bits >> 32 < _SKIPS)
    while turn >= course.turns:
        turn -= course.turns
    return team.choose(turn, step, bits & 0xFFFFFFFF), turn, word


@kernel(**NO_ALLOCATION)
def walk(
    team: Any,
    course: Course,
    guide: Guide | None,
    table: NDArray[np.floating],
    gains: Floats | None,
    steps: int,
    log: Log,
    sieve: Sieve,
    net: Net,
    scratch: Scratch,
) -> int:
    """Make `steps` moves with each walker, or fewer if the net fills up. Returns the steps that remain.

    With `gains`, each walker has a table of its own, to which it adds its gain after every move.
    """
    places, like, turn = log.places, team.blank(), log.turn[0]
    level, rung = load_like(places, LEVEL, like), load_like(places, RUNG, like)
    own_table = load_like(places, OWN_TABLE, like)
    ln_g = gather(table, _folded(level, course) + own_table)
    if guide is not None:
        ln_g = minimum(ln_g, gather(table, rung))
    while steps and net.used[0] + BATCH // TALLY_EVERY <= len(net.weights):
        fill(log.random, scratch.words)
        fill_exponentials(scratch.bits, scratch.thresholds)
        word, batch = scratch.words[-1], min(steps, BATCH // places.shape[1])
        tallied = np.int64(word >> np.uint64(32)) % TALLY_EVERY  # a fixed phase could keep step with parity
        for step in range(batch):
            move, turn, word = _next_move(team, course, step, turn, word)
            new_level = team.propose(move, level)
            entry = _folded(new_level, course)
            new_ln_g = gather(table, entry if gains is None else entry + own_table)
            if guide is not None:
                new_rung = rung_of(guide, team.fields) + course.first_rung
                new_ln_g = minimum(new_ln_g, gather(table, new_rung))
            accepted = new_ln_g - ln_g < converted(load_like(scratch.thresholds, step, like), table)
            team.settle(move, accepted)
            level, ln_g = where(accepted, new_level, level), where(accepted, new_ln_g, ln_g)
            store(places, LEVEL, level)
            if guide is not None:
                rung = where(accepted, new_rung, rung)
                store(places, RUNG, rung)
            if gains is not None:
                ln_g = ln_g + load_like(gains, 0, like)
                _add_gains(places, course, table, gains)
            if step % TALLY_EVERY == tallied:
                _count_trips(places, _folded(level, course) if guide is None else rung, course)
                _tally(team.weights, course, guide is not None, table, log, sieve, net)
        steps -= batch
    log.turn[0] = turn
    return steps
