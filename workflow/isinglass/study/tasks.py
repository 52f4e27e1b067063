"""A task is one job's worth of a study: what it writes, from what, and whether that is already there."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from isinglass.store import records
from isinglass.store.code import library_digests
from isinglass.store.hdf5 import load_digest, load_identity
from isinglass.store.identity import Identity, source_digest

Leaf = TypeVar("Leaf")
_REASONS_SHOWN = 3


class ConfigError(ValueError):
    """The config is valid, but not for what is asked of it. The message begins with the key."""


class Needs(NamedTuple):
    mem_mb: float
    minutes: float
    threads: int = 1


def leaves(nested: Any) -> Iterator[Any]:
    """The entries of nested lists and dicts, in order."""
    if isinstance(nested, dict | list):
        for part in nested.values() if isinstance(nested, dict) else nested:
            yield from leaves(part)
    else:
        yield nested


def mapped(function: Callable[[Any], Any], nested: Any) -> Any:
    if isinstance(nested, dict):
        return {name: mapped(function, part) for name, part in nested.items()}
    return [mapped(function, part) for part in nested] if isinstance(nested, list) else function(nested)


def once_per_name(method: Callable[..., Leaf]) -> Callable[..., Leaf]:
    """A task is made once, whether its arguments come as values or as the text of a path. It gets the text."""
    cached = cache(method)
    return wraps(method)(lambda plan, *parts: cached(plan, *map(str, parts)))


class Files(NamedTuple):
    """What a task writes. Unless those are HDF5 results, a record beside the first file holds the identity."""

    products: tuple[Path, ...]

    @property
    def record(self) -> Path | None:
        first = self.products[0]
        return None if first.suffix == ".h5" else first.with_suffix(records.SUFFIX)

    @property
    def all(self) -> tuple[Path, ...]:
        return (*self.products, self.record) if self.record else self.products

    def stored_digest(self) -> str | None:
        if self.record:
            return records.read_record(self.record, self.products)[0]
        digest, *others = set(map(load_digest, self.products))
        if others:
            raise ValueError("the files of its job come from different runs")
        return digest

    def stored_identity(self) -> Identity:
        return records.read_record(self.record, ())[1] if self.record else load_identity(self.products[0])


@dataclass(eq=False)
class Task:
    rule: str
    name: str  # the path of the first product within the results
    files: Files
    code: tuple[str | Path, ...]  # the script and the modules that it imports by name
    needs: Callable[[], Needs]  # asked only if the task is to run
    parameters: Mapping[str, Any] = field(default_factory=dict)
    inputs: dict[str, Any] = field(default_factory=dict)  # tasks, in nested lists and dicts
    sources: Mapping[str, Path] = field(default_factory=dict)  # the user's own files
    hints: Mapping[str, Any] = field(default_factory=dict)  # for the job; they cannot change its result
    whole: "Task | None" = None  # of which this is one file

    @property
    def path(self) -> Path:
        return self.files.products[0]

    @cached_property
    def upstream(self) -> list["Task"]:
        return list(dict.fromkeys(leaves(self.inputs)))

    @cached_property
    def identity(self) -> Identity:
        return Identity(
            self.parameters,
            {task.name: task.identity.digest for task in self.upstream},
            {name: _source_digest(path) for name, path in self.sources.items()},
            library_digests(*self.code),
        )

    @cached_property
    def is_current(self) -> bool:
        if self.whole:  # or a current file would tie what is made from it to a job that has to run
            return self.whole.is_current
        try:
            return self.files.stored_digest() == self.identity.digest
        except (OSError, ValueError):
            return False

    def why_stale(self) -> str:
        """For files that are there, but not current."""
        try:
            if self.files.stored_digest() is None:
                return "it is in format 1, which does not say what it was made from"
            changes = self.files.stored_identity().changes_to(self.identity) or [
                "its parts are in another order"
            ]
        except FileNotFoundError as error:
            return f"{error.filename} is missing"
        except (OSError, ValueError) as error:
            return str(error)
        more = len(changes) - _REASONS_SHOWN
        return "; ".join(changes[:_REASONS_SHOWN]) + (f"; and {more} more" if more > 0 else "")


# Thousands of tasks may share one file.
_source_digest = cache(source_digest)
