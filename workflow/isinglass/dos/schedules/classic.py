"""The schedule of Wang and Landau, as Mele et al. use it."""

import numpy as np

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.schedules.base import Goal, Schedule, guess_unseen, normalised, well_sampled
from isinglass.dos.walkers import Walkers

FIRST_GAIN = 1.0
LAST_GAIN = 1e-6
FLATNESS = 0.1


class Classic(Schedule):
    """Each walker learns its own ln g, and halves its gain F whenever its histogram is flat."""

    name = "classic"
    folds = False

    def __init__(self, goal: Goal, walkers: Walkers) -> None:
        super().__init__(goal, walkers)
        self.ln_g = np.zeros((walkers.count, walkers.levels))
        self.gains = np.full(walkers.count, FIRST_GAIN)  # 0 once a walker is done
        self.histograms = np.zeros(self.ln_g.shape)
        self.found = np.zeros(self.ln_g.shape, dtype=bool)

    def advance(self) -> None:
        active, before = self.gains > 0, self.ln_g.copy()
        steps = self._round_length(max(8192, int(self.histograms[active].sum(axis=1).min()) // 16))
        self._walkers.advance_learning(self.ln_g, self.gains, steps)
        self.histograms[active] += np.rint((self.ln_g - before)[active] / self.gains[active, None])
        self.found |= self.histograms > 0
        for walker in np.flatnonzero(active & ~self.found.all(axis=1)):
            guess_unseen(self.ln_g[walker], self.found[walker])
        means = self.histograms.mean(axis=1, where=self.found, keepdims=True)
        flat = active & (np.abs(self.histograms - means) <= FLATNESS * means).all(axis=1, where=self.found)
        self.histograms[flat] = 0
        self.gains[flat] /= 2
        self.gains[self.gains < LAST_GAIN] = 0
        self._record(steps * int(active.sum()), self.found.sum(axis=0) > 0)
        if not self.gains.any():
            self._finish()

    def curve(self) -> DensityOfStates:
        if not self.moves:
            return self._assemble(self.ln_g[0])
        each = np.where(self.found, normalised(np.where(self.found, self.ln_g, -np.inf), self._weights), 0)
        mean = each.sum(axis=0) / self.found.sum(axis=0).clip(1)
        # While F is large the walkers share its bias, which their spread cannot show.
        if self.gains.any():
            return self._assemble(mean)
        everywhere = self.found.all(axis=0)
        left_out = np.where(everywhere, (each.sum(axis=0) - each) / (len(each) - 1), mean)
        resolved = everywhere & well_sampled(self._walkers.trips, self.found.astype(float))
        return self._assemble(mean, np.where(self.seen, left_out, -np.inf), resolved)
