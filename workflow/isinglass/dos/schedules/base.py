"""What the two schedules share: their interface, and the step from walkers' counts to a curve."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import log_softmax, ndtr, stdtrit

from isinglass.dos.curve import Counts, DensityOfStates, Flags, Floats
from isinglass.dos.systems.base import Model
from isinglass.dos.walk import Walkers

# On average, each walker must have reached a level on this many separate trips for it to be resolved.
TRIPS_TO_RESOLVE = 10


@dataclass(frozen=True)
class Goal:
    tolerance: float
    max_moves: int


def guess_unseen(ln_g: Floats, seen: Flags) -> None:
    """Give each unseen level the lower ln g of its seen neighbours, so that finding it upsets nothing."""
    known, unknown = np.flatnonzero(seen), np.flatnonzero(~seen)
    above = np.searchsorted(known, unknown)
    ln_g[unknown] = ln_g[known.take([above - 1, above], mode="clip")].min(axis=0)


def well_sampled(trips: Counts, shares: Floats | Counts) -> Flags:
    """Levels that most walkers reached often, and where no few of them hold most of the weight."""
    shares = shares.astype(np.float64)
    evenly_shared = shares.sum(axis=0) ** 2 >= len(shares) / 2 * (shares**2).sum(axis=0)
    return evenly_shared & (trips.mean(axis=0) >= TRIPS_TO_RESOLVE)


class Schedule(ABC):
    """Drives the walkers in short rounds. What happens in a round never depends on the clock."""

    name: ClassVar[str]
    folds: ClassVar[bool]

    def __init__(self, model: Model, goal: Goal, walkers: Walkers) -> None:
        self._model, self._goal, self._walkers = model, goal, walkers
        # The public attributes, here and in subclasses, are the state that a checkpoint holds.
        self.moves = 0
        self.seen = np.zeros(walkers.levels, dtype=bool)
        self.last_discovery = 0
        self.expected_moves = goal.max_moves
        self.finished = False

    @abstractmethod
    def advance(self) -> None:
        """Run one round."""

    @abstractmethod
    def curve(self) -> DensityOfStates:
        """The estimate so far."""

    def state(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def restore(self, state: dict[str, Any]) -> None:
        vars(self).update({name: state[name] for name in self.state()})

    def _round_length(self, wanted: int) -> int:
        """Moves for each walker: enough to hide Python's overhead, and over in about a second."""
        count = self._walkers.count
        longest = max(1, 2**28 // (self._model.move_cost + 8) // count)
        return min(max(wanted, 1024), longest, (self._goal.max_moves - self.moves) // count)

    def _record(self, moves: int) -> None:
        self.moves += moves
        visited = self._walkers.visits.any(axis=0)
        if (visited & ~self.seen).any():
            self.seen = self.seen | visited
            self.last_discovery = self.moves
        self.finished = self._goal.max_moves - self.moves < self._walkers.count

    def _search_is_over(self) -> bool:
        """No level has appeared for half the run, and a small system has had time to show every state."""
        patience = max(2 * self.last_discovery, 2 ** min(self._model.weight_count + 6, 24))
        return bool(self.seen.all()) or self.moves >= patience

    def _assemble(self, ln_p: Floats, error: Floats, resolved: Flags) -> DensityOfStates:
        """Unfold the levels, and widen the errors so that ±2 of them cover 95% with this few walkers."""
        model, fold = self._model, self._walkers.fold
        error = np.where(self.seen, error * stdtrit(self._walkers.count - 1, ndtr(2.0)) / 2, np.inf)[fold]
        seen, resolved = self.seen[fold], (resolved & self.seen)[fold] & np.isfinite(error)
        ln_p = np.where(seen, ln_p[fold] - np.log(np.bincount(fold)[fold]), -np.inf)
        precise = resolved[seen].all() and np.mean(error[seen] ** 2) <= self._goal.tolerance**2
        return DensityOfStates(
            energy=model.energy,
            ln_g=log_softmax(ln_p) + model.weight_count * np.log(2),
            error=error,
            resolved=resolved,
            converged=bool(precise) and self._search_is_over(),
            moves=self.moves,
            weights=model.weight_count,
            method=self.name,
        )
