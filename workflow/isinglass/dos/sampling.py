"""Densities of states by flat-histogram sampling: the public functions."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike

from isinglass.dos.checkpoint import Checkpoint
from isinglass.dos.curve import DensityOfStates
from isinglass.dos.limits import FEWEST_WALKERS, MAX_THREADS, MAX_WALKERS
from isinglass.dos.observables import Observer, checked_observer
from isinglass.dos.problem import checked_problem, whole_number
from isinglass.dos.schedules.base import Goal, Schedule
from isinglass.dos.schedules.classic import Classic
from isinglass.dos.schedules.multicanonical import Multicanonical
from isinglass.dos.systems.base import OVERHEAD, Model
from isinglass.dos.systems.lattice import lattice_model
from isinglass.dos.systems.network import classifier_model
from isinglass.dos.walkers import Walkers
from isinglass.progress import progress
from isinglass.store.code import fingerprint
from isinglass.store.files import PathLike

SCHEDULES: dict[str, type[Schedule]] = {"multicanonical": Multicanonical, "classic": Classic}
MAX_LATTICE_SIZE = 256
_OBSERVATION_RATIO = 1.25
_CHEAP_MOVE = 16  # vector operations


def density_of_states(
    inputs: ArrayLike,
    labels: ArrayLike,
    hidden: int = 0,
    *,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    teacher: ArrayLike | None = None,
    overlap: bool = False,
    examples: int = 0,
    seed: int = 1,
    tolerance: float = 0.02,
    max_moves: int | None = None,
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
        test: Held-out (inputs, labels), for the `test_error` of each level.
        teacher: The N weights of a perceptron, for the `teacher_overlap` of each level.
        overlap: Measure the `overlap` of two networks of each level. Any of these four arguments does.
        examples: Keep up to this many distinct networks of each level. None of the four changes ln g.
        seed: Fixes the result, together with the data and the four arguments below.
        tolerance: The RMS standard error of ln g at which the run has converged.
        max_moves: Where the run ends in any case, counting all walkers' moves. By default 10⁹, or
            5·10⁹ where moves are cheap: for a perceptron of up to some 200 patterns, and the Ising model.
        schedule: "classic" is the paper's. It ends when F < 1e-6, whatever the tolerance.
        walkers: The number of independent walkers behind the errors. Where they walk in teams
            of 32, it is rounded up to whole teams.
        threads: Runs teams, or lone walkers, in parallel.
        checkpoint: A file from which an interrupted call resumes, to the result of an unbroken one.
            It is left in place; one that is damaged or from another run is replaced.
        checkpoint_seconds: How often that file is written.
        observe: Called with the curve so far, at geometrically spaced numbers of moves.
    """
    run = _Run(
        seed, tolerance, max_moves, schedule, walkers, threads, checkpoint, checkpoint_seconds, observe
    )
    problem = checked_problem(inputs, labels, hidden)
    model = classifier_model(problem)
    return run.sample(
        model, checked_observer(model, seed, examples, (problem, labels), test, teacher, overlap)
    )


def ising_density_of_states(size: int, *, examples: int = 0, **options: Any) -> DensityOfStates:
    """The same for the Ising model on a periodic size × size lattice, with the keywords from `examples` on."""
    defaults = density_of_states.__kwdefaults__ or {}
    run = _Run(**{field.name: defaults[field.name] for field in fields(_Run)} | options)
    model = lattice_model(whole_number("size", size, 2, MAX_LATTICE_SIZE))
    return run.sample(model, checked_observer(model, run.seed, examples))


@dataclass
class _Run:
    seed: int
    tolerance: float
    max_moves: int | None
    schedule: str
    walkers: int
    threads: int
    checkpoint: PathLike | None
    checkpoint_seconds: float
    observe: Callable[[DensityOfStates], None] | None

    def __post_init__(self) -> None:
        self.walkers = whole_number("walkers", self.walkers, FEWEST_WALKERS, MAX_WALKERS)
        self.threads = whole_number("threads", self.threads, 1, MAX_THREADS)
        if self.max_moves is not None:
            self.max_moves = whole_number("max_moves", self.max_moves, self.walkers, 10**18)
        if not (isinstance(self.tolerance, Real) and 0 <= self.tolerance < math.inf):
            raise ValueError(f"tolerance must be a finite number, 0 or more, not {self.tolerance!r}")
        if self.schedule not in SCHEDULES:
            raise ValueError(f"schedule must be {' or '.join(map(repr, SCHEDULES))}, not {self.schedule!r}")

    def sample(self, model: Model, observer: Observer | None) -> DensityOfStates:
        max_moves = self.max_moves or (5 if model.move_cost <= _CHEAP_MOVE else 1) * 10**9
        kind, goal = SCHEDULES[self.schedule], Goal(float(self.tolerance), max_moves)
        folded, cost = kind.folds and model.mirror is not None, model.move_cost + OVERHEAD
        # Counting is usually several times as long as all that went before it.
        keep = (lambda moves: observer.samples_for(8 * moves * cost)) if observer else None
        walkers = Walkers(model, self.walkers, self.seed, folded, self.threads, keep)
        schedule = kind(goal, walkers)
        side_file = None
        if self.checkpoint is not None:
            run = int(self.seed), goal, self.schedule, self.walkers, observer and observer.identity
            side_file = Checkpoint(self.checkpoint, (*model.identity, *run, fingerprint(__name__)))
        if side_file and (state := side_file.load()):
            walkers.restore(state)
            schedule.restore(state)

        saved_at, observed_at = time.monotonic(), 0
        with progress(max_moves, "density of states", "moves", initial=schedule.moves) as bar:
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
        curve = schedule.curve()
        return observer.describe(curve, walkers.samples, folded, curve.moves * cost) if observer else curve
