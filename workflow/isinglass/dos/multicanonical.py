"""The default schedule: learn ln g roughly, then freeze it and count.

With frozen weights the walk is an ordinary Markov chain, so ln g plus the log of its histogram is a
consistent estimate whose error keeps falling as 1/√moves. The walkers pool what they learn, and are
independent from the moment it is frozen, so a jackknife over them gives the error.
"""

import numpy as np

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.schedules import Goal, Schedule, guess_unseen, normalised, well_sampled
from isinglass.dos.system import Model
from isinglass.dos.walk import Walkers

# Learning ends when this many trips have reached every level seen, or at this share of the moves.
_TRIPS_TO_LEARN = 32
_LEARNING_SHARE = 0.2
# Keeps the first few visits to a level from tilting ln g by their noise.
_PRIOR_VISITS = 8
# Counting starts again with better weights when an uneven histogram inflates the variance this much.
_WORTH_REFINING = 1.1


class Multicanonical(Schedule):
    name = "multicanonical"
    folds = True

    def __init__(self, model: Model, goal: Goal, walkers: Walkers) -> None:
        super().__init__(model, goal, walkers)
        self.ln_g = np.zeros(walkers.levels)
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
        guess_unseen(self.ln_g, self.seen)
        learned = walkers.trips.sum(axis=0)[self.seen].min() >= _TRIPS_TO_LEARN
        if learned or self.moves >= _LEARNING_SHARE * self._goal.max_moves:
            self._start_counting()

    def _start_counting(self) -> None:
        self.learning, self.next_review = False, 2 * self.moves
        self._walkers.clear_counts()

    def _count(self) -> None:
        self._walk(self.moves // 16)
        if self.curve().converged:
            self.finished = True
        elif self.next_review <= self.moves <= self._goal.max_moves // 2:
            self.next_review = 2 * self.moves
            self._refine_if_uneven()

    def _refine_if_uneven(self) -> None:
        visits, trips = self._walkers.visits.sum(axis=0), self._walkers.trips.sum(axis=0)
        histogram = np.maximum(visits, 1) / visits[self.seen].mean()
        if np.mean(1 / histogram[self.seen]) > _WORTH_REFINING:
            # A level that every trip missed is given what one trip to its neighbour is worth.
            per_trip = np.log(histogram / np.maximum(trips, 1))
            guess_unseen(per_trip, visits > 0)
            self.ln_g += np.where(visits > 0, np.log(histogram), per_trip)
            guess_unseen(self.ln_g, self.seen)
            self._start_counting()

    def curve(self) -> DensityOfStates:
        walkers = self._walkers
        total = walkers.visits.sum(axis=0)
        if self.learning or not total.any():
            return self._assemble(self.ln_g, np.full(walkers.levels, np.inf), np.zeros(walkers.levels, bool))
        with np.errstate(divide="ignore", invalid="ignore"):
            correction = np.log(total)
            left_out = normalised(self.ln_g + np.log(total - walkers.visits))
            error = left_out.std(axis=0) * np.sqrt(walkers.count - 1)
        guess_unseen(correction, total > 0)
        error[np.isnan(error)] = np.inf  # a level that at most one walker reached
        return self._assemble(self.ln_g + correction, error, well_sampled(walkers.trips, walkers.visits))
