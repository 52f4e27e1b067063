"""What all of a user's files have in common: columns or arrays, one of which holds the labels."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_VALUES = 250_000_000
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
POSITION = re.compile(r"-?\d+")
# Spelled out, because "Na" and "None" can be honest words.
MISSING = ("", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "missing")


class Column(NamedTuple):
    """A value, or an array of them, for each row. `title` says where it stands, for messages."""

    name: str
    title: str
    values: NDArray


class Sheet(NamedTuple):
    """A file's cells before they are judged, with the rows' numbers as an editor shows them."""

    rows: NDArray
    label: Column
    features: list[Column]
    decimal: str = "."


class Selection(NamedTuple):
    """A user's names or positions for the labels, the features (none: all the rest) and what to leave out."""

    label: str
    features: Sequence[str]
    ignore: Sequence[str]

    def positions(self, names: Sequence[str]) -> tuple[int, list[int]]:
        """Where the labels and the features stand among `names`."""
        label, *others = find(self.label, names)
        if others:
            raise ValueError(f"more than one column or array is named {self.label!r}")
        ignored = {label, *(position for name in self.ignore for position in find(name, names))}
        chosen = [position for name in self.features for position in find(name, names)]
        return label, [position for position in chosen or range(len(names)) if position not in ignored]


def find(wanted: str, names: Sequence[str]) -> list[int]:
    """Where the exact name stands, or else the name in another letter case, or else the position meant."""
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]
    if not found and POSITION.fullmatch(wanted) and -len(names) <= int(wanted) < len(names):
        return [int(wanted) % len(names)]
    if not found:
        listing = ", ".join(map(repr, names[:12])) + ", ..." * (len(names) > 12)
        raise ValueError(f"no column or array is named {wanted!r}; there are {len(names)}: {listing}")
    return found


def check_size(values: int) -> None:
    if values > MAX_VALUES:
        raise ValueError(f"it holds about {values:,} values, and the limit is {MAX_VALUES:,}")


def spellings(cells: NDArray) -> tuple[list[str], NDArray]:
    """The distinct cells as text without padding, and which of them each row holds."""
    seen: dict[str, int] = {}
    which = [seen.setdefault(str(cell).strip(), len(seen)) for cell in cells.tolist()]
    return list(seen), np.array(which)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Whatever a library raises on a file that it cannot read becomes a ValueError with the file's name."""
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError, ImportError, MemoryError):
        raise
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    except Exception as error:
        raise ValueError(f"{path}: it is damaged, or not what its name says ({error})") from error
