"""What the walk needs of a system of ±1 variables, and what is known of its spectrum beforehand."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numba import types
from numba.extending import overload_method
from numpy.typing import NDArray

from isinglass.dos.curve import Counts, Flags, Signs
from isinglass.kernels.lanes import Vector

# Kernels allocate nothing. Without reference counting, passing a system to its methods costs nothing.
NO_ALLOCATION = {"_nrt": False, "error_model": "numpy"}
OVERHEAD = 4  # what the walk itself adds to a move, in vector operations


class Team(Protocol):
    """Walkers that all propose the same move, and each accept it by themselves.

    A team is a NamedTuple of arrays, whose methods are compiled into the walk. It has a vector lane for each
    of LANES walkers, or else it is one walker with a lane for each pattern.

    Move i < len(weights) flips weights[i]. Every move is its own inverse, and the order of moves does not
    depend on the configurations. Each move then preserves every walker's equilibrium separately, which
    leaves the walkers of a team uncorrelated.
    """

    @property
    def weights(self) -> Signs:
        """(weight, walker)"""

    def choose(self, turn: int, step: int, bits: int) -> int:
        """The next move, from a number that sweeps over `Model.turns`, one that counts steps, and 32 random bits."""

    def propose(self, move: int, levels: Vector) -> Vector:
        """The levels that the move would lead to."""

    def settle(self, move: int, accepted: Vector) -> None:
        """Make the move that was last proposed, for the walkers that accept it."""

    def blank(self) -> Vector:
        """Any vector with a lane for each walker."""


@dataclass(frozen=True)
class Model:
    """A family of configurations, which are the rows of an array (configuration, weight)."""

    new_team: Callable[[Signs], Team]
    levels_of: Callable[[Signs], Counts]
    team_size: int
    energy: Counts
    weight_count: int
    turns: int  # in one sweep
    mirror: Flags | None  # weights whose negation provably reverses the levels
    memory: int  # moves after which a walker has had the chance to forget its energy
    move_cost: int  # roughly the vector operations in one walker's move
    identity: tuple[Any, ...]  # everything that defines the model
    witnesses: Callable[[int, np.random.Generator], Iterable[Signs]]  # see witnesses.py
    # The same model as teams whose fields a guide can read, with the length |ξ| of each pattern.
    with_margins: Callable[[], tuple["Model", NDArray[np.float64]]] | None = None
    with_swaps: Callable[[], "Model"] | None = None  # the same teams, with more moves; see swaps.py


def _method(name: str) -> Any:
    """Let kernels call a team's method of this name, compiled into the caller."""
    options: dict[str, Any] = {"jit_options": {**NO_ALLOCATION, "forceinline": True}, "strict": False}
    return overload_method(types.BaseNamedTuple, name, **options)


@_method("choose")
def _choose(self: Any, turn: Any, step: Any, bits: Any) -> Any:
    return self.instance_class.choose


@_method("propose")
def _propose(self: Any, move: Any, levels: Any) -> Any:
    return self.instance_class.propose


@_method("settle")
def _settle(self: Any, move: Any, accepted: Any) -> Any:
    return self.instance_class.settle


@_method("blank")
def _blank(self: Any) -> Any:
    return self.instance_class.blank
