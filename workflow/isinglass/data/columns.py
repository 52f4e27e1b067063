"""What all of a user's files have in common: named columns or arrays, one of which holds the labels."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

MAX_VALUES = 250_000_000
MAX_BYTES = 4 * 10**9
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
POSITION = re.compile(r"-?\d+")
# Spelled out, because "Na" and "None" can be honest words.
MISSING: tuple[str, ...] = ("", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL")
MISSING += ("null", "missing", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")


class Selection(NamedTuple):
    """A user's names or positions for the labels, the features (none: all the rest) and what to leave out."""

    label: str
    features: Sequence[str]
    ignore: Sequence[str]

    def positions(self, names: Sequence[str]) -> tuple[int, list[int]]:
        label, *others = find(self.label, names)
        if others:
            raise ValueError(f"more than one column or array is named {self.label!r}")
        ignored = {label, *(position for name in self.ignore for position in find(name, names))}
        chosen = [position for name in self.features for position in find(name, names)]
        return label, [position for position in chosen or range(len(names)) if position not in ignored]


class Cells(NamedTuple):
    """What a reader finds in a file. The titles of `features` and `labels` say where, for messages."""

    features: "pd.DataFrame"
    names: list[str]  # of the features, as the user would write them
    labels: "pd.Series"
    decimal: str = "."
    is_matrix: bool = False  # whose columns the user cannot choose one by one


def find(wanted: str, names: Sequence[str]) -> list[int]:
    """Where the exact name stands, or else the name in another letter case, or else the position meant."""
    found = [i for i, name in enumerate(names) if name == wanted]
    if found := found or [i for i, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]:
        return found
    if POSITION.fullmatch(wanted) and -len(names) <= int(wanted) < len(names):
        return [int(wanted) % len(names)]
    raise ValueError(f"no column or array is named {wanted!r}; the {len(names)} names begin {names[:12]}")


def check_size(*, values: int = 0, size: int = 0) -> None:
    for amount, limit, unit in (values, MAX_VALUES, "values"), (size, MAX_BYTES, "bytes"):
        if amount > limit:
            raise ValueError(f"it holds {amount:,} {unit} or more, and the limit is {limit:,}")


def check_unpacked_size(path: Path) -> None:
    """NPZ files and most workbooks are ZIP archives, which list their members' sizes."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_size(size=sum(member.file_size for member in archive.infolist()))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Whatever a library raises on a file that it cannot read becomes a ValueError with the file's name."""
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError, ImportError, MemoryError):
        raise
    except Exception as error:
        cause = error if type(error) is ValueError else f"it is damaged, or of another format ({error})"
        raise ValueError(f"{path}: {cause}") from error
