"""The default schedule: learn ln g roughly, then freeze it and count.

With frozen weights the walk is an ordinary Markov chain, so ln g plus the log of its histogram is a
consistent estimate whose error keeps falling as 1/√moves. The walkers pool what they learn, and are
independent from the moment it is frozen, so a jackknife over them gives the error.
"""

import numpy as np
from scipy.special import log_softmax

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.schedules.base import Goal, Schedule, guess_unseen, well_sampled
from isinglass.dos.systems.base import Model
from isinglass.dos.walk import Walkers

# Learning ends when this many trips have reached every level seen, or at this share of the moves.
_TRIPS_TO_LEARN = 16
_LEARNING_SHARE = 0.2
# Keeps the first few visits to a level from tilting ln g by their noise.
_PRIOR_VISITS = 8
# Counting starts again with better weights when an uneven histogram inflates the variance this much.
_WORTH_REFINING = 1.1


class Multicanonical(Schedule):
    """The walkers share one ln g, which aims at a histogram proportional to `emphasis`."""

    name = "multicanonical"
    folds = True

    def __init__(self, model: Model, goal: Goal, walkers: Walkers) -> None:
        super().__init__(model, goal, walkers)
        self.ln_g = np.zeros(walkers.levels)
        self.emphasis = np.ones(walkers.levels)
        self.learning = True
        self.next_review = 0

    def advance(self) -> None:
        if self.learning:
            self._learn()
        else:
            self._count()

    def _walk(self, wanted: int) -> None:
        moves = self._round_length(wanted // self._walkers.count)
        self._walkers.advance_all(self.ln_g, moves)
        self._record(moves * self._walkers.count)

    def _learn(self) -> None:
        """Wang-Landau with a 1/t gain, where each step between two levels has a clock t of its own.

        t is the visits to those two levels. A late level therefore learns at full speed without disturbing
        the rest, and one that is hard to enter falls behind by ln t, not by thousands.
        """
        walkers = self._walkers
        earlier = walkers.visits.sum(axis=0)
        self._walk(max(32 * int(self.seen.sum()), self.moves // 512))
        total = walkers.visits.sum(axis=0)[self.seen]
        clocks = (total[1:] + total[:-1]) / 2 + _PRIOR_VISITS
        steps = np.diff(total - earlier[self.seen]) / clocks
        self.ln_g[self.seen] += np.cumulative_sum(steps, include_initial=True)
        self._keep_plausible()
        trips = walkers.trips.sum(axis=0)[self.seen]
        if trips.min() >= _TRIPS_TO_LEARN:
            # Levels reached seldom, but then for long, dominate the error. They get more of the time.
            dwell = total / trips
            self.emphasis[self.seen] = np.sqrt(np.maximum(1, dwell / dwell.mean()))
            self.ln_g -= np.log(self.emphasis)
            self._start_counting()
        elif self.moves >= _LEARNING_SHARE * self._goal.max_moves:
            self._start_counting()

    def _keep_plausible(self) -> None:
        """A level once seen holds at least one configuration. A lower ln g would make it a trap."""
        ln_g = log_softmax(self.ln_g[self.seen]) + self._model.weight_count * np.log(2)
        self.ln_g[self.seen] = np.maximum(ln_g, -np.log(self.emphasis[self.seen]))
        guess_unseen(self.ln_g, self.seen)

    def _start_counting(self) -> None:
        self._keep_plausible()
        self.learning, self.next_review = False, 2 * self.moves
        self._walkers.clear_counts()

    def _count(self) -> None:
        self._walk(self.moves // 8)
        curve, goal = self.curve(), self._goal
        if goal.tolerance:
            growth = max(min(curve.rms_error / goal.tolerance, 1e9) ** 2, 1.25)
            self.expected_moves = int(min(self.moves * growth, goal.max_moves))
        if curve.converged:
            self.finished = True
        elif self.next_review <= self.moves <= goal.max_moves // 2:
            self.next_review = 2 * self.moves
            self._refine_if_uneven()

    def _refine_if_uneven(self) -> None:
        visits, trips = self._walkers.visits.sum(axis=0), self._walkers.trips.sum(axis=0)
        histogram = np.maximum(visits, 1) / self.emphasis
        histogram /= histogram[self.seen].mean()
        if np.mean(1 / histogram[self.seen]) > _WORTH_REFINING:
            # A level that every trip missed is given what one trip to its neighbour is worth.
            per_trip = np.log(histogram / np.maximum(trips, 1))
            guess_unseen(per_trip, visits > 0)
            self.ln_g += np.where(visits > 0, np.log(histogram), per_trip)
            self._start_counting()

    def curve(self) -> DensityOfStates:
        walkers = self._walkers
        total = walkers.visits.sum(axis=0)
        if self.learning or not total.any():
            return self._assemble(self.ln_g, np.full(walkers.levels, np.inf), np.zeros(walkers.levels, bool))
        with np.errstate(divide="ignore", invalid="ignore"):
            correction = np.log(total)
            left_out = log_softmax(self.ln_g + np.log(total - walkers.visits), axis=1)
            error = left_out.std(axis=0) * np.sqrt(walkers.count - 1)
        guess_unseen(correction, total > 0)
        error[np.isnan(error)] = np.inf  # a level that at most one walker reached
        return self._assemble(self.ln_g + correction, error, well_sampled(walkers.trips, walkers.visits))
