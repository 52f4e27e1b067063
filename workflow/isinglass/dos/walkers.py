"""The walkers of one run: their teams, their counts, and the configurations that they keep."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isinglass.dos import census
from isinglass.dos.curve import Counts, Flags, Floats, Signs
from isinglass.dos.guide import Guide, new_guide
from isinglass.dos.samples import Samples
from isinglass.dos.sieve import Sieve, new_sieve, restart
from isinglass.dos.systems.base import OVERHEAD, Model
from isinglass.dos.walk import (
    BATCH,
    LAST_TRIP,
    LEVEL,
    OWN_TABLE,
    RUNG,
    TALLY_EVERY,
    TRIPS,
    VISITS,
    Course,
    Log,
    Net,
    Scratch,
    walk,
)
from isinglass.kernels.lanes import aligned
from isinglass.kernels.xoshiro import STREAMS, new_state
from isinglass.progress import progress
from isinglass.seeds import generator, random_signs, seed_sequence

_WORTH_A_THREAD = 2**17  # vector operations
_NET_BYTES = 2**20


class Walkers:
    """Independent walkers that start from uniformly random configurations, in as many whole teams as it takes.

    Typical configurations, the middle half of those starts, are home. A walker at home has lost its
    memory of the tails, so the trips from home that reach a level count its independent samples.

    Counts have an *entry* for each level, or pair of mirrored levels, and then for each rung of the guide.
    """

    def __init__(
        self,
        model: Model,
        count: int,
        seed: int,
        folded: bool,
        threads: int = 1,
        keep: Callable[[int], int] | None = None,
    ) -> None:
        """After so many moves, `keep` says how many configurations of each level are worth keeping."""
        self.model, self.seed, self._keep = model, seed, keep
        self._wanted = count
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None
        top = len(model.energy) - 1
        self._mirror = top if folded else 2 * top
        self.fold = np.minimum(np.arange(top + 1), self._mirror - np.arange(top + 1))
        self.levels = int(self.fold.max()) + 1
        self.samples = Samples.none(model.weight_count)
        self._sightings, self._watched = self.samples, np.zeros(self.levels, bool)
        self._negated = model.mirror if folded else None
        self._guide: Guide | None = None
        self._course: Course
        self._start()

    @property
    def guided(self) -> bool:
        return self._guide is not None

    def start_again_with_guide(self) -> None:
        assert self.model.with_margins
        self.model, lengths = self.model.with_margins()
        self._guide = new_guide(lengths, self.model.weight_count)
        self._start()

    def add_swaps(self) -> None:
        """More kinds of move leave the equilibrium as it is, so the counts go on."""
        if self.model.with_swaps:
            self.model, self._swapping = self.model.with_swaps(), True
            self._course = self._course._replace(turns=self.model.turns)
            self._place(np.split(self.configurations, len(self._teams)))

    def _start(self) -> None:
        size, self._swapping = self.model.team_size, False
        teams = -(-self._wanted // size)
        self.count = teams * size
        self.entries = self.levels + (self._guide.rungs if self._guide else 0)
        starts = [
            random_signs(generator(self.seed, "start", team), size, self.model.weight_count)
            for team in range(teams)
        ]
        self._places = aligned(np.zeros((teams, OWN_TABLE + 1, size)), np.int32)
        self._tallies = np.zeros((teams, size, self.entries, LAST_TRIP + 1))
        self._tallies[..., LAST_TRIP] = -1
        self._turns = np.zeros((teams, 1), np.int64)
        states = [new_state(seed_sequence(self.seed, "walk", team)) for team in range(teams)]
        self._random = aligned(np.stack(states), np.uint64)
        self._place(starts)
        self._places[:, LEVEL] = [self.model.levels_of(team) for team in starts]
        self._course = Course(self.model.turns, self._mirror, self.levels, 0, 0, self.model.memory)
        self.clear_counts()
        if self._guide:  # one move that all accept reveals the rungs
            self.advance(np.zeros(self.entries), 1)
            self.clear_counts()
        bearings = self._places[:, RUNG] if self._guide else self.fold[self._places[:, LEVEL]]
        low, high = np.quantile(bearings, [0.25, 0.75], method="nearest")
        self._course = self._course._replace(home_low=int(low), home_high=int(high))

    def _place(self, configurations: list[Signs]) -> None:
        self._teams, self._rooms = [], []
        with progress(len(configurations), "placing walkers", "teams") as bar:
            for team in configurations:
                self._teams.append(self.model.new_team(team))
                self._rooms.append(self._new_room())
                bar.update()

    def _new_room(self) -> tuple[Net, Scratch]:
        weights = self.model.weight_count
        rows = BATCH // TALLY_EVERY + _NET_BYTES // (weights + 32)
        net = Net(np.empty((rows, weights), np.int8), np.empty((rows, 4)), np.zeros(1, np.int64))
        words = aligned(np.zeros(BATCH // 2 + STREAMS), np.uint64)
        return net, Scratch(words, words.view(np.uint32), aligned(np.zeros(BATCH), np.float32))

    @property
    def visits(self) -> Floats:
        """(walker, entry), since the counts were last cleared."""
        return self._tallies.reshape(self.count, self.entries, -1)[..., VISITS]

    @property
    def trips(self) -> Floats:
        """(walker, entry): the trips from home that reached it."""
        return self._tallies.reshape(self.count, self.entries, -1)[..., TRIPS]

    @property
    def configurations(self) -> Signs:
        return np.concatenate([team.weights.T for team in self._teams])

    def witness(self, products: int) -> Flags:
        """The levels of the walkers and of the model's witnesses, some of which are kept as examples."""
        found = np.zeros(self.levels, bool)
        witnesses = self.model.witnesses(products, generator(self.seed, "witnesses"))
        for configurations in chain([self.configurations], witnesses):
            levels = self.model.levels_of(configurations)
            found[self.fold[levels]] = True
            if self._keep:
                examples = Samples.of(configurations, levels, 0, 1, 0).distinct(1)
                self.samples = examples.joined([self.samples])
        return found

    def clear_counts(self, moves: int = 0) -> None:
        """The configurations kept so far remain as examples, and have no weight in any mean."""
        self._tallies[..., :LAST_TRIP] = 0
        size = self._keep(moves) if self._keep else 0
        nothing, teams = np.zeros(self.levels, np.int64), range(len(self._teams))
        self._sieves = [
            new_sieve(nothing, size / len(teams), generator(self.seed, "sieve", team, moves))
            for team in teams
        ]
        self.samples = self.samples.retired(size)
        self._restart_sieves(self._watched)

    def watch(self, levels: Flags) -> None:
        """Take a census of these entries too."""
        self._restart_sieves(levels & ~self._watched)
        self._watched |= levels

    def _restart_sieves(self, levels: Flags) -> None:
        for sieve in self._sieves:
            restart(sieve, levels, census.SIEVE_SIZE / len(self._sieves))

    def counted(self) -> Counts:
        """The configurations of each entry whose census is complete, and 0 for the others."""
        counts = census.complete_counts(self._sightings, self.fold, self.trips[:, : self.levels].sum(axis=0))
        return counts * (1 if self._negated is None else 2)

    def advance(self, ln_g: Floats, steps: int) -> None:
        """All walkers take `steps` under the same frozen ln g, as single precision holds it."""
        table = ln_g.astype(np.float32)
        self._advance([(team, table, None) for team in range(len(self._teams))], steps)

    def advance_learning(self, ln_g: Floats, gains: Floats, steps: int) -> None:
        """Each walker adds its gain to its own row of ln g after every move. A team with no gain rests."""
        size = self.model.team_size
        self._places[:, OWN_TABLE] = self.entries * np.arange(size)
        teams = zip(ln_g.reshape(len(self._teams), -1), gains.reshape(-1, size), strict=True)
        self._advance([(team, table, gain) for team, (table, gain) in enumerate(teams) if gain.any()], steps)

    def _advance(self, orders: list[tuple[int, NDArray, Floats | None]], steps: int) -> None:
        """Teams share nothing that changes, so threads cannot alter the result."""

        def advance(order: tuple[int, NDArray, Floats | None]) -> list[Samples]:
            team, table, gains = order
            log = Log(self._places[team], self._tallies[team], self._turns[team], self._random[team])
            (net, scratch), kept, left = self._rooms[team], [], steps
            while left:
                state = log, self._sieves[team], net, scratch
                left = walk(self._teams[team], self._course, self._guide, table, gains, left, *state)
                if used := net.used[0]:
                    level, walker, rate, share = net.notes[:used].T
                    walker = walker + team * self.model.team_size
                    kept.append(Samples.of(net.weights[:used], level, walker, rate, share))
                    net.used[0] = 0
            return kept

        work = steps * self.model.team_size * (self.model.move_cost + OVERHEAD)
        results = (self._pool.map if self._pool and work >= _WORTH_A_THREAD else map)(advance, orders)
        if parts := [part for kept in results for part in kept]:
            new = parts[0].joined(parts[1:])
            self.samples = self.samples.joined([new] if self._keep else [])
            if (watched := self._watched[self.fold[new.level]]).any():
                self._sightings = census.noted(self._sightings, new[watched], self._negated)

    def _arrays(self) -> dict[str, NDArray]:
        """The state that is restored in place."""
        return {
            "places": self._places,
            "tallies": self._tallies,
            "turns": self._turns,
            "random": self._random,
            "watched": self._watched,
        }

    def state(self) -> dict[str, Any]:
        sieves = {
            f"sieve_{name}": np.stack(parts)
            for name, *parts in zip(Sieve._fields, *self._sieves, strict=True)
        }
        return {
            "guided": self.guided,
            "swapping": self._swapping,
            "weights": self.configurations,
            **self._arrays(),
            **sieves,
            **self.samples.state("samples"),
            **self._sightings.state("sightings"),
        }

    def restore(self, state: dict[str, Any]) -> None:
        if state["guided"]:
            self.start_again_with_guide()
        if state["swapping"]:
            self.add_swaps()
        self._place(np.split(state["weights"], len(self._teams)))
        for name, array in self._arrays().items():
            array[...] = state[name]
        parts = (state[f"sieve_{name}"] for name in Sieve._fields)
        self._sieves = [Sieve(*fields) for fields in zip(*parts, strict=True)]
        self.samples, self._sightings = (Samples.restored(state, name) for name in ("samples", "sightings"))
