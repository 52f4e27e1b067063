"""The schedule of Wang and Landau, as Mele et al. use it."""

import numpy as np
from scipy.special import log_softmax

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.schedules.base import Goal, Schedule, guess_unseen, well_sampled
from isinglass.dos.systems.base import Model
from isinglass.dos.walk import Walkers

FIRST_GAIN = 1.0
LAST_GAIN = 1e-6
FLATNESS = 0.1


class Classic(Schedule):
    """Each walker learns its own ln g, and halves its gain F whenever its histogram is flat."""

    name = "classic"
    folds = False

    def __init__(self, model: Model, goal: Goal, walkers: Walkers) -> None:
        super().__init__(model, goal, walkers)
        self.ln_g = np.zeros((walkers.count, walkers.levels))
        self.gains = np.full(walkers.count, FIRST_GAIN)
        self.found = np.zeros(self.ln_g.shape, dtype=bool)
        self.earlier_trips = np.zeros(self.ln_g.shape, dtype=np.int64)

    def advance(self) -> None:
        walkers = self._walkers
        for walker in np.flatnonzero(self.gains >= LAST_GAIN).tolist():
            visits, found = walkers.visits[walker], self.found[walker]
            moves = self._round_length(max(8192, int(visits.sum()) // 16))
            walkers.advance(walker, self.ln_g[walker], self.gains[walker], moves)
            self._record(moves)
            found |= visits > 0
            guess_unseen(self.ln_g[walker], found)
            if np.abs(visits[found] / visits[found].mean() - 1).max() <= FLATNESS:
                self.gains[walker] /= 2
                self.earlier_trips[walker] += walkers.trips[walker]
                walkers.clear_counts(walker)
            if self.finished:
                return
        self.finished = bool(self.gains.max() < LAST_GAIN)

    def curve(self) -> DensityOfStates:
        started = self.found.any(axis=1)
        found = self.found[started]
        each = np.ma.masked_array(
            log_softmax(np.where(found, self.ln_g[started], -np.inf), axis=1), mask=~found
        )
        error = (each.std(axis=0, ddof=1) / np.sqrt(len(each))).filled(np.inf)
        # While F is large the walkers share its bias, which their spread cannot show.
        settled = self.gains.max() < LAST_GAIN
        resolved = settled & self.found.all(axis=0) & well_sampled(self.earlier_trips, self.found)
        return self._assemble(each.mean(axis=0).filled(-np.inf), error, resolved)
