"""What the walk needs of a system of ±1 variables, and what is known of its spectrum beforehand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from numba import types
from numba.extending import overload_method, register_jitable
from numpy.typing import NDArray

from isinglass.dos.curve import Counts

# Kernels allocate nothing. Without reference counting, passing a system to its methods costs nothing.
NO_ALLOCATION = {"_nrt": False, "error_model": "numpy"}


class System(Protocol):
    """One walker's configuration: a NamedTuple of arrays, whose methods are compiled into the walk.

    Move i < len(weights) flips weights[i]. Every move is its own inverse, and is chosen with a
    probability that does not depend on the configuration, which gives detailed balance.
    """

    @property
    def weights(self) -> NDArray[Any]: ...

    def choose(self, bits: int) -> int:
        """The move that 32 random bits select."""

    def propose(self, move: int, upcoming: int) -> int:
        """The level that the move would lead to. The upcoming move is a hint of what data to fetch."""

    def commit(self, move: int) -> None:
        """Make the move that was last proposed."""


@dataclass(frozen=True)
class Model:
    """A family of configurations. `new_system` makes the one whose weights are all +1."""

    new_system: Callable[[], System]
    energy: Counts
    weight_count: int
    symmetric: bool  # g is provably the same when the levels are reversed
    memory: int  # moves after which a walker has had the chance to forget its energy
    move_cost: int  # roughly the vector operations in one move
    identity: tuple[Any, ...]  # everything that defines the model


@register_jitable(inline="always")
def below(bits: int, count: int) -> int:
    """Map 32 random bits to 0 … count−1."""
    return (bits * count) >> 32


def _method(name: str) -> Any:
    """Let kernels call a system's method of this name, compiled into the caller."""
    options: dict[str, Any] = {"jit_options": {**NO_ALLOCATION, "forceinline": True}, "strict": False}
    return overload_method(types.BaseNamedTuple, name, **options)


@_method("choose")
def _choose(self: Any, bits: Any) -> Any:
    return self.instance_class.choose


@_method("propose")
def _propose(self: Any, move: Any, upcoming: Any) -> Any:
    return self.instance_class.propose


@_method("commit")
def _commit(self: Any, move: Any) -> Any:
    return self.instance_class.commit
