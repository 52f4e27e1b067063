"""What the two schedules share: their interface, the search for unseen levels, and the step to a curve."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from isinglass.dos.curve import DensityOfStates, Flags, Floats
from isinglass.dos.jackknife import jackknife_error
from isinglass.dos.systems.base import OVERHEAD
from isinglass.dos.walk import BATCH
from isinglass.dos.walkers import Walkers

# For a level to be resolved, this many separate trips must have reached it: in all, and for each walker.
TRIPS_TO_RESOLVE = 160
_TRIPS_OF_EACH = 5


@dataclass(frozen=True)
class Goal:
    tolerance: float
    max_moves: int


def normalised(ln_g: Floats, weights: int) -> Floats:
    """So that g sums to 2^weights along the last axis."""
    shifted = ln_g - ln_g.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)) + weights * np.log(2)


def guess_unseen(ln_g: Floats, seen: Flags) -> None:
    """Give each unseen level the lower ln g of its seen neighbours, so that finding it upsets nothing."""
    known, unknown = np.flatnonzero(seen), np.flatnonzero(~seen)
    if known.size and unknown.size:
        above = np.searchsorted(known, unknown)
        ln_g[unknown] = ln_g[known.take([above - 1, above], mode="clip")].min(axis=0)


def well_sampled(trips: Floats, shares: Floats) -> Flags:
    """Levels that most walkers reached often, and where no few of them hold most of the weight."""
    shares = shares / shares.max(axis=0).clip(np.finfo(float).tiny)
    evenly_shared = shares.sum(axis=0) ** 2 >= len(shares) / 2 * (shares**2).sum(axis=0)
    return evenly_shared & (trips.sum(axis=0) >= max(TRIPS_TO_RESOLVE, _TRIPS_OF_EACH * len(trips)))


class Schedule(ABC):
    """Drives the walkers in short rounds. What happens in a round never depends on the clock."""

    name: ClassVar[str]
    folds: ClassVar[bool]

    def __init__(self, goal: Goal, walkers: Walkers) -> None:
        self._goal, self._walkers, self._weights = goal, walkers, walkers.model.weight_count
        # The public attributes, here and in subclasses, are the state that a checkpoint holds.
        self.moves = 0
        self.seen = np.zeros(walkers.entries, dtype=bool)
        self.last_discovery = 0
        self.witnessed = np.zeros(walkers.levels, dtype=bool)
        self.has_searched = False
        self.expected_moves = goal.max_moves
        self.finished = False
        self._record(0, self.seen)  # a team may have more walkers than there are moves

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
        """Steps for each walker: enough to hide Python's overhead, and over in about a second."""
        count, model = self._walkers.count, self._walkers.model
        longest = max(1, 2**30 // (model.move_cost + OVERHEAD) // count)
        shortest = max(BATCH // model.team_size, 2**15 // count)
        return min(max(wanted, shortest), longest, (self._goal.max_moves - self.moves) // count)

    def _record(self, moves: int, visited: Flags) -> None:
        self.moves += moves
        if (visited & ~self.seen).any():
            self.seen = self.seen | visited
            self.last_discovery = self.moves
        if self._goal.max_moves - self.moves < self._walkers.count:
            self._finish()

    def _finish(self) -> None:
        self.finished = True
        self._look_for_witnesses()

    def _look_for_witnesses(self) -> None:
        """Once, and only if some level has not been seen."""
        if not (self.has_searched or self.seen[: self._walkers.levels].all()):
            products = self._goal.max_moves * self._walkers.model.move_cost // 16  # a small part of any run
            self.witnessed, self.has_searched = self._walkers.witness(products), True

    def _search_is_over(self) -> bool:
        """No level has appeared for half the run, and a small system has had time to show every state."""
        patience = max(2 * self.last_discovery, 2 ** min(self._weights + 7, 24))
        return bool(self.seen[: self._walkers.levels].all()) or (self.has_searched and self.moves >= patience)

    def _assemble(
        self, ln_g: Floats, left_out: Floats | None = None, resolved: Flags | None = None
    ) -> DensityOfStates:
        """Unfold the levels. Those that only a witness has reached get the one configuration that is certain."""
        fold = self._walkers.fold
        copies = np.bincount(fold)[fold]
        halved = np.log(copies)
        visited = self.seen[fold]
        seen = visited | self.witnessed[fold]
        ln_g = normalised(
            np.where(visited if visited.any() else seen, ln_g[fold] - halved, -np.inf), self._weights
        )
        error = np.full(len(fold), np.inf)
        if left_out is not None and resolved is not None:
            with np.errstate(invalid="ignore"):
                left_out = normalised(left_out[:, fold] - halved, self._weights)
            error = np.where(resolved[fold] & visited, jackknife_error(left_out), np.inf)
            counted = self._walkers.counted()[fold]
            exact = (counted > 0) & (error > 2 * self._goal.tolerance)  # the others hold nothing up
            ln_g[exact] = left_out[:, exact] = np.log(counted[exact] / copies[exact])
            error[exact] = 0
        return DensityOfStates(
            energy=self._walkers.model.energy,
            ln_g=_at_least_one(ln_g, seen, self._weights),
            error=error,
            resolved=np.isfinite(error),
            converged=bool(np.mean(error[seen] ** 2) <= self._goal.tolerance**2) and self._search_is_over(),
            moves=self.moves,
            weights=self._weights,
            method=self.name,
            left_out=left_out,
        )


def _at_least_one(ln_g: Floats, seen: Flags, weights: int) -> Floats:
    """Raise g to 1 at every level seen, at the cost of what the others hold beyond 1."""
    if not (ln_g[seen] < 0).any():
        return ln_g
    one = 2.0**-weights
    beyond = np.where(seen, np.exp(ln_g - weights * np.log(2)) - one, 0).clip(0)
    kept = (1 - one * seen.sum()) / beyond.sum() if beyond.any() else 0.0
    raised = ln_g.clip(0)
    return np.where(seen, raised + np.log(kept + (1 - kept) * np.exp(-raised)), -np.inf)
