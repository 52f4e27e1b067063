"""The default schedule: learn ln g roughly, then freeze it and count.

With frozen weights the walk is an ordinary Markov chain, so ln g plus the log of its histogram is a
consistent estimate whose error keeps falling as 1/√moves. The walkers pool what they learn, and are
independent from the moment it is frozen, so a jackknife over them gives the error.
"""

import numpy as np

from isinglass.dos.census import LARGEST_WATCHED
from isinglass.dos.curve import DensityOfStates, Floats
from isinglass.dos.schedules.base import (
    TRIPS_TO_RESOLVE,
    Goal,
    Schedule,
    guess_unseen,
    normalised,
    well_sampled,
)
from isinglass.dos.schedules.emphasis import emphasis
from isinglass.dos.walkers import Walkers

# Learning ends when this many trips have reached every level seen, or at this share of the moves.
_TRIPS_TO_LEARN = 16
_LEARNING_SHARE = 0.2
# It has stalled when no level has been found in this share of it.
_STALLED = 2 / 3
# Keeps the first few visits to a level from tilting ln g by their noise.
_PRIOR_VISITS = 1
# Counting may start again with better weights when they promise to cut the variance this much.
_WORTH_REFINING = 1.2
_MOVES_WITHOUT_SWAPS = 2**24
_GLASSY_FALL = 6  # of the trips over the last five levels
_PLATEAU_BEND = 6.0
_LOOSE_TOLERANCE = 0.08  # is met by the time that every level has its trips
_MOVES_WITHOUT_A_GUIDE = 2**26
_MOVES_OF_A_RARE_TRIP = 2**16


class Multicanonical(Schedule):
    """The walkers share one ln g, which aims at a histogram proportional to `shares`."""

    name = "multicanonical"
    folds = True

    def __init__(self, goal: Goal, walkers: Walkers) -> None:
        super().__init__(goal, walkers)
        self._start_learning()

    def advance(self) -> None:
        if self._needs_a_guide():
            self._walkers.start_again_with_guide()
            self._start_learning()
        if self.learning:
            self._learn()
        else:
            self._count()

    @property
    def _ladders(self) -> list[slice]:
        """The entries of the levels, and those of the guide if there is one."""
        levels = self._walkers.levels
        return [slice(levels), slice(levels, None)][: 1 + self._walkers.guided]

    @property
    def _table(self) -> Floats:
        """What the walk sees, which has single precision."""
        table = self.ln_g - np.log(self.shares)
        return (table - table.max()).astype(np.float32).astype(np.float64)

    def _walk(self, wanted: int) -> None:
        steps = self._round_length(wanted // self._walkers.count)
        self._walkers.advance(self._table, steps)
        self._record(steps * self._walkers.count, self._walkers.trips.sum(axis=0) > 0)

    def _start_learning(self) -> None:
        entries = self._walkers.entries
        self.ln_g, self.shares = np.full(entries, self._weights * np.log(2)), np.ones(entries)
        self.seen = np.append(self.seen, np.zeros(entries - len(self.seen), bool))
        self.learning, self.started, self.next_review = True, self.moves, 0
        self.cut_short = False  # learning ran out of moves while it was still finding levels

    def _learn(self) -> None:
        """Wang-Landau with a 1/t gain, where each step between two levels has a clock t of its own.

        t is the visits to those two levels. A late level therefore learns at full speed without disturbing
        the rest, and one that is hard to enter falls behind by ln t, not by thousands. Under a guide its
        rungs alone learn, and the levels are reweighted from them.
        """
        walkers, ladder = self._walkers, self._ladders[-1]
        earlier = walkers.visits[:, ladder].sum(axis=0)
        self._walk(max(256 * int(self.seen[ladder].sum()), (self.moves - self.started) // 128))
        ln_g, seen, total = self.ln_g[ladder], self.seen[ladder], walkers.visits[:, ladder].sum(axis=0)
        if not seen.any():
            return
        clocks = (total[seen][1:] + total[seen][:-1]) / 2 + _PRIOR_VISITS
        ln_g[seen] += np.cumulative_sum(np.diff((total - earlier)[seen]) / clocks, include_initial=True)
        self._keep_plausible(ladder)
        if not self.finished and self._has_learned(walkers.trips[:, ladder].sum(axis=0)[seen]):
            self._end_learning()

    def _has_learned(self, trips: Floats) -> bool:
        """The last level or two need not wait for their trips, which come faster once counting favours them."""
        stalled = self.moves - self.last_discovery >= _STALLED * (self.moves - self.started)
        if trips.min() >= _TRIPS_TO_LEARN or (
            stalled and np.sum(trips < 4 * _TRIPS_TO_LEARN) <= max(2, len(trips) // 16)
        ):
            return True
        out_of_time = self.moves - self.started >= _LEARNING_SHARE * self._goal.max_moves
        self.cut_short = out_of_time and not stalled
        return out_of_time

    def _end_learning(self) -> None:
        self._look_for_witnesses()
        if self._walkers.guided:
            self._correct(self._ladders[0])
        self._start_counting(self._best_shares())

    def _needs_a_guide(self) -> bool:
        """Whether the walkers, having had their chance, miss a witnessed level or have met a plateau."""
        walkers = self._walkers
        if self.learning or walkers.guided or self.cut_short or not walkers.model.with_margins:
            return False
        patience = min(_MOVES_WITHOUT_A_GUIDE, _LEARNING_SHARE * self._goal.max_moves)
        if self.moves < patience:
            return False
        # A plateau holds far more than the level beside it, which in turn holds little more than the next.
        bends = np.diff(self.ln_g[self.seen], 2)
        return bool((self.witnessed & ~self.seen).any() or (bends[2:] > _PLATEAU_BEND).any())

    def _keep_plausible(self, ladder: slice) -> None:
        """A level once seen holds at least one configuration. A lower ln g would make it a trap."""
        ln_g, seen = self.ln_g[ladder], self.seen[ladder]
        ln_g[seen] = normalised(ln_g[seen], self._weights).clip(0)
        guess_unseen(ln_g, seen)

    def _best_shares(self) -> Floats:
        visits, trips = self._walkers.visits.sum(axis=0), self._walkers.trips.sum(axis=0)
        # So few trips that the remaining moves would not resolve the level, even at four times the pace.
        hopeless = TRIPS_TO_RESOLVE / 4 * (self.moves - self.started) / (self._goal.max_moves - self.moves)
        shares, is_loose = np.ones(len(trips)), self._goal.tolerance >= _LOOSE_TOLERANCE
        for ladder in self._ladders:
            seen = self.seen[ladder]
            shares[ladder][seen] = emphasis(trips[ladder][seen], visits[ladder][seen], hopeless, is_loose)
            guess_unseen(shares[ladder], seen)
        return shares

    def _start_counting(self, shares: Floats) -> None:
        self.shares, self.learning = shares, False
        self.started, self.next_review = self.moves, 2 * self.moves
        self._walkers.clear_counts(self.moves)

    def _count(self) -> None:
        self._help_rare_levels()
        # Long rounds while the end is far off, since each costs a whole curve.
        far_off = min(self.moves // 2, (self.expected_moves - self.moves) // 2) if self._goal.tolerance else 0
        self._walk(max(self.moves // 8, far_off))
        counted = self.moves - self.started
        if self._goal.tolerance:
            self._check_progress(counted)
        if self.next_review <= self.moves and not self.finished:
            self.next_review = 2 * self.moves
            self._refine_if_worth_it(counted / (self.expected_moves - self.started))

    def _check_progress(self, counted: int) -> None:
        curve, goal = self.curve(), self._goal
        self.finished |= curve.converged
        self.expected_moves = goal.max_moves
        if curve.resolved[curve.seen].all():
            growth = max(min(curve.rms_error / goal.tolerance, 1e9) ** 2, 1.25)
            self.expected_moves = int(min(self.started + counted * growth, goal.max_moves))

    def _help_rare_levels(self) -> None:
        levels, counted = self._ladders[0], self.moves - self.started
        if counted >= 16 * _MOVES_OF_A_RARE_TRIP:
            trips, seen = self._walkers.trips[:, levels].sum(axis=0), self.seen[levels]
            rare = trips * _MOVES_OF_A_RARE_TRIP < counted
            self._walkers.watch(rare & (~seen | (self.ln_g[levels] < LARGEST_WATCHED)))
            # Swaps would only slow a walk whose last level is rare because it is far away.
            is_glassy = rare[seen][0] and trips[seen][0] * _GLASSY_FALL < trips[seen][:5].max()
            if is_glassy and self.moves >= _MOVES_WITHOUT_SWAPS:
                self._walkers.add_swaps()

    def _refine_if_worth_it(self, done: float) -> None:
        """Starting again loses the share of the count that is `done`."""
        visits, trips = self._walkers.visits.sum(axis=0), self._walkers.trips.sum(axis=0)
        best = self._best_shares()
        actual = np.where(trips > 0, visits, 1).clip(1e-9)[self.seen]
        wanted = best[self.seen] / best[self.seen].sum()
        inflation = np.sum(wanted**2 / actual) * actual.sum()
        if inflation > _WORTH_REFINING and done < min(1 - 1 / inflation, 0.5):
            for ladder in self._ladders:
                self._correct(ladder)
            self._start_counting(best)

    def _correct(self, ladder: slice) -> None:
        self.ln_g[ladder] = self._estimate(ladder)
        self._keep_plausible(ladder)

    def _estimate(self, ladder: slice) -> Floats:
        """ln g up to a constant. A level that every trip missed has what one trip to its neighbour is worth."""
        visits, trips = (
            counts[:, ladder].sum(axis=0) for counts in (self._walkers.visits, self._walkers.trips)
        )
        visited = visits > 0
        counted = np.log(np.where(visited, visits, 1))
        per_trip = counted - np.log(trips.clip(1))
        guess_unseen(per_trip, visited)
        return self._table[ladder] + np.where(visited, counted, per_trip)

    def curve(self) -> DensityOfStates:
        walkers, ladder = self._walkers, self._ladders[0]
        visits = walkers.visits[:, ladder]
        if not visits.any() or (self.learning and not walkers.guided):
            return self._assemble(self.ln_g[ladder])
        if self.learning:
            return self._assemble(self._estimate(ladder))
        with np.errstate(divide="ignore"):
            left_out = self._table[ladder] + np.log(visits.sum(axis=0) - visits)
        return self._assemble(
            self._estimate(ladder), left_out, well_sampled(walkers.trips[:, ladder], visits)
        )
