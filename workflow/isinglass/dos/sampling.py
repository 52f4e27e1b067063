"""Densities of states by flat-histogram sampling: the public functions."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike

from isinglass.dos.checkpoint import Checkpoint
from isinglass.dos.curve import DensityOfStates
from isinglass.dos.problem import checked_problem, whole_number
from isinglass.dos.schedules.base import Goal, Schedule
from isinglass.dos.schedules.classic import Classic
from isinglass.dos.schedules.multicanonical import Multicanonical
from isinglass.dos.systems.base import Model
from isinglass.dos.systems.lattice import lattice_model
from isinglass.dos.systems.network import classifier_model
from isinglass.dos.walk import Walkers
from isinglass.progress import progress
from isinglass.store.code import fingerprint
from isinglass.store.files import PathLike

SCHEDULES: dict[str, type[Schedule]] = {"multicanonical": Multicanonical, "classic": Classic}
MAX_WALKERS = 256
MAX_LATTICE_SIZE = 256
_OBSERVATION_RATIO = 1.25


def density_of_states(
    inputs: ArrayLike,
    labels: ArrayLike,
    hidden: int = 0,
    *,
    seed: int = 1,
    tolerance: float = 0.02,
    max_moves: int = 10**9,
    schedule: str = "multicanonical",
    walkers: int = 16,
    threads: int = 1,
    checkpoint: PathLike | None = None,
    checkpoint_seconds: float = 30.0,
    observe: Callable[[DensityOfStates], None] | None = None,
) -> DensityOfStates:
    """Estimate how many ±1 weight configurations misclassify exactly E patterns, for E = 0 … P.

    Args:
        inputs: The patterns, with shape (P, N).
        labels: Their classes. Of two, the larger label is +1; more get an argmax output.
        hidden: The number of hidden units; 0 is the perceptron.
        seed: Fixes the result, together with the data and the four arguments below.
        tolerance: The RMS standard error of ln g at which the run has converged.
        max_moves: Where the run ends in any case, counting all walkers' moves.
        schedule: "classic" is the paper's. It ends when F < 1e-6, whatever the tolerance.
        walkers: The number of independent walkers behind the errors.
        threads: Runs the default schedule's walkers in parallel once they have learned their weights.
        checkpoint: A file from which an interrupted call resumes, to the result of an unbroken one.
            It is left in place; one that is damaged or from another run is replaced.
        checkpoint_seconds: How often that file is written.
        observe: Called with the curve so far, at geometrically spaced numbers of moves.
    """
    run = _Run(
        seed, tolerance, max_moves, schedule, walkers, threads, checkpoint, checkpoint_seconds, observe
    )
    return run.sample(classifier_model(checked_problem(inputs, labels, hidden)))


def ising_density_of_states(size: int, **options: Any) -> DensityOfStates:
    """The same for the Ising model on a periodic size × size lattice, with the same keyword arguments."""
    run = _Run(**{**(density_of_states.__kwdefaults__ or {}), **options})
    return run.sample(lattice_model(whole_number("size", size, 2, MAX_LATTICE_SIZE)))


@dataclass
class _Run:
    seed: int
    tolerance: float
    max_moves: int
    schedule: str
    walkers: int
    threads: int
    checkpoint: PathLike | None
    checkpoint_seconds: float
    observe: Callable[[DensityOfStates], None] | None

    def __post_init__(self) -> None:
        self.walkers = whole_number("walkers", self.walkers, 4, MAX_WALKERS)
        self.threads = whole_number("threads", self.threads, 1, 4096)
        self.max_moves = whole_number("max_moves", self.max_moves, self.walkers, 10**18)
        if not (isinstance(self.tolerance, Real) and 0 <= self.tolerance < math.inf):
            raise ValueError(f"tolerance must be a finite number, 0 or more, not {self.tolerance!r}")
        if self.schedule not in SCHEDULES:
            raise ValueError(f"schedule must be {' or '.join(map(repr, SCHEDULES))}, not {self.schedule!r}")

    def sample(self, model: Model) -> DensityOfStates:
        kind, goal = SCHEDULES[self.schedule], Goal(float(self.tolerance), self.max_moves)
        walkers = Walkers(model, self.walkers, self.seed, model.symmetric and kind.folds, self.threads)
        schedule = kind(model, goal, walkers)
        identity = (*model.identity, int(self.seed), goal, self.schedule, self.walkers, fingerprint(__name__))
        side_file = None if self.checkpoint is None else Checkpoint(self.checkpoint, identity)
        if side_file and (state := side_file.load()):
            walkers.restore(state)
            schedule.restore(state)

        saved_at, observed_at = time.monotonic(), 0
        with progress(self.max_moves, "density of states", "moves", initial=schedule.moves) as bar:
            while not schedule.finished:
                before = schedule.moves
                schedule.advance()
                if side_file and (
                    schedule.finished or time.monotonic() - saved_at >= self.checkpoint_seconds
                ):
                    side_file.save(walkers.state() | schedule.state())
                    saved_at = time.monotonic()
                if self.observe and (schedule.finished or schedule.moves >= _OBSERVATION_RATIO * observed_at):
                    observed_at = schedule.moves
                    self.observe(schedule.curve())
                bar.total = schedule.expected_moves
                bar.update(schedule.moves - before)
        return schedule.curve()
