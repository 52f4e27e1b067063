"""The flat-histogram loop, and the team of walkers that runs it."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from isinglass.dos.curve import Counts, Floats
from isinglass.dos.systems.base import NO_ALLOCATION, Model
from isinglass.dos.systems.lattice import Lattice
from isinglass.dos.systems.network import Network
from isinglass.dos.systems.perceptron import Perceptron
from isinglass.kernels.jit import kernel
from isinglass.kernels.xoshiro import Words, fill, new_state
from isinglass.progress import progress
from isinglass.seeds import generator, seed_sequence

# Named here, and not by their protocol, so that an edit to any of them invalidates the compiled walk.
AnySystem = Perceptron | Network | Lattice

_BATCH = 256
_WORTH_A_THREAD = 8192
# −ln u at the edges of 1024 bins of u: nearly every Metropolis test is settled without a logarithm.
_BIN_BITS = 10
_EDGES = np.append(np.inf, -np.log(np.arange(1, 2**_BIN_BITS + 1) / 2**_BIN_BITS))


class Course(NamedTuple):
    """How levels are folded, and when a walker has started a new trip."""

    mirror: int  # level k is counted as min(k, mirror − k)
    home_low: int  # the folded levels of typical configurations
    home_high: int
    memory: int  # the least number of moves in a trip


@kernel(inline="always")
def _high_half(word: np.uint64) -> np.int64:
    return np.int64(word >> np.uint64(32))


@kernel(inline="always")
def _accepts(cost: float, bits: np.uint32) -> bool:
    """True with probability exp(−cost)."""
    edge = bits >> (32 - _BIN_BITS)
    return cost <= _EDGES[edge + 1] or (cost < _EDGES[edge] and cost < -np.log((bits + 0.5) / 2**32))


@kernel(**NO_ALLOCATION)
def _count(levels: Words, steps: int, course: Course, position: Counts, tally: Counts) -> None:
    trip, age = position[1], position[2]
    for step in range(steps):
        level = levels[step]
        age += 1
        if age >= course.memory and course.home_low <= np.intp(level) <= course.home_high:
            trip, age = trip + 1, 0
        tally[level, 0] += 1
        tally[level, 1] += tally[level, 2] != trip
        tally[level, 2] = trip
    position[1], position[2] = trip, age


@kernel(**NO_ALLOCATION)
def _walk(
    system: AnySystem,
    course: Course,
    ln_g: Floats,
    gain: float,
    moves: int,
    position: Counts,
    tally: Counts,
    random: Words,
    words: Words,
) -> None:
    """Accept each move with probability g(E)/g(E′), then add `gain` to ln g where the walker stands.

    `position` is the level, the trip's number and its age. For each level, `tally` is the visits, the
    trips that reached it, and the last such trip.
    """
    level = np.uintp(position[0])
    for done in range(0, moves, _BATCH):
        fill(random, words)
        steps = min(_BATCH, moves - done)
        upcoming = system.choose(_high_half(words[0]))
        for step in range(steps):
            move, upcoming = upcoming, system.choose(_high_half(words[(step + 1) % _BATCH]))
            proposed = system.propose(move, upcoming)
            target = np.uintp(min(proposed, course.mirror - proposed))
            if _accepts(ln_g[target] - ln_g[level], np.uint32(words[step])):
                system.commit(move)
                level = target
            if gain:
                ln_g[level] += gain
            # Counting later lets the processor start the next move before this one's level is known.
            words[step] = level
        _count(words, steps, course, position, tally)
    position[0] = level


@kernel(**NO_ALLOCATION)
def _make_moves(system: AnySystem, moves: Counts) -> int:
    level = 0
    for step in range(moves.size):
        level = system.propose(moves[step], moves[step])
        system.commit(moves[step])
    return level


class Walkers:
    """Independent walkers that start from uniformly random configurations.

    Typical configurations, the middle half of those starts, are home. A walker at home has lost its
    memory of the tails, so the trips from home that reach a level count its independent samples.
    """

    def __init__(self, model: Model, count: int, seed: int, folded: bool, threads: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None
        top = len(model.energy) - 1
        mirror = top if folded else 2 * top
        self.fold = np.minimum(np.arange(top + 1), mirror - np.arange(top + 1))
        self.levels = int(self.fold.max()) + 1
        self._systems = [model.new_system() for _ in range(count)]
        self._random = np.stack([new_state(seed_sequence(seed, "walk", walker)) for walker in range(count)])
        self._positions = np.zeros((count, 3), dtype=np.int64)
        self._tallies = np.zeros((count, self.levels, 3), dtype=np.int64)
        self._tallies[..., 2] = -1
        coins = (
            generator(seed, "start", walker).integers(2, size=model.weight_count, dtype=np.int8)
            for walker in range(count)
        )
        self._positions[:, 0] = self.fold[self._place(2 * flips - 1 for flips in coins)]
        low, high = np.quantile(self._positions[:, 0], [0.25, 0.75], method="nearest")
        self._course = Course(mirror, int(low), int(high), model.memory)

    def _place(self, configurations: Iterable[np.ndarray]) -> list[int]:
        """Give each walker its weights, and return their levels."""
        levels = []
        with progress(self.count, "placing walkers", "walkers") as bar:
            for system, weights in zip(self._systems, configurations, strict=True):
                # Flipping one weight twice reveals the level even if nothing else has to change.
                flips = np.append(np.flatnonzero(system.weights != weights), [0, 0])
                levels.append(_make_moves(system, flips))
                bar.update()
        return levels

    @property
    def visits(self) -> Counts:
        """(walker, level), since the counts were last cleared."""
        return self._tallies[..., 0]

    @property
    def trips(self) -> Counts:
        """(walker, level): the trips from home that reached the level."""
        return self._tallies[..., 1]

    def clear_counts(self, walker: int | slice = slice(None)) -> None:
        self._tallies[walker, :, :2] = 0

    def advance(self, walker: int, ln_g: Floats, gain: float, moves: int) -> None:
        state = self._positions[walker], self._tallies[walker], self._random[walker]
        _walk(self._systems[walker], self._course, ln_g, gain, moves, *state, np.empty(_BATCH, np.uint64))

    def advance_all(self, ln_g: Floats, moves: int) -> None:
        """With ln g frozen the walkers share nothing that changes, so threads cannot alter the result."""

        def advance(walker: int) -> None:
            self.advance(walker, ln_g, 0.0, moves)

        list((self._pool.map if self._pool and moves >= _WORTH_A_THREAD else map)(advance, range(self.count)))

    def state(self) -> dict[str, np.ndarray]:
        weights = np.stack([system.weights for system in self._systems])
        return {
            "weights": weights,
            "random": self._random,
            "positions": self._positions,
            "tallies": self._tallies,
        }

    def restore(self, state: dict[str, np.ndarray]) -> None:
        self._place(state["weights"])
        self._random, self._positions, self._tallies = state["random"], state["positions"], state["tallies"]
