"""What all of a user's files have in common: named columns or arrays, one of which holds the labels."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_VALUES = 250_000_000
_COUNTER_NAMES = {"", "index", "id", "row", "no", "no.", "level_0"}
_MISSING = {"nan", "na", "n/a", "#n/a", "null", "none", "?", "-"}


def same_name(first: str, second: str) -> bool:
    return first.strip().casefold() == second.strip().casefold()


def _listing(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")


def _positions(wanted: str, names: Sequence[str]) -> list[int]:
    """Where the exact name stands, or else the name in another letter case."""
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if same_name(name, wanted)]
    if not found:
        raise ValueError(f"no column or array is named {wanted!r}; the names are {_listing(names)}")
    return found


@dataclass(frozen=True)
class Selection:
    """The names that a user gave to the labels, the features (none: all the rest) and what to leave out."""

    label: str
    features: Sequence[str]
    ignore: Sequence[str]

    def positions(self, names: Sequence[str]) -> tuple[int, list[int]]:
        """Where the labels and the features stand among `names`."""
        label, *others = _positions(self.label, names)
        if others:
            raise ValueError(f"more than one column or array is named {self.label!r}")
        ignored = {label, *(position for name in self.ignore for position in _positions(name, names))}
        chosen = [position for name in self.features for position in _positions(name, names)]
        features = [position for position in chosen or range(len(names)) if position not in ignored]
        if not features:
            raise ValueError(f"there are no features beside the labels in {names[label]!r}")
        return label, features

    def is_row_number(self, name: str, values: NDArray[np.float64]) -> bool:
        """Whether a column that nobody asked for by name only numbers the rows."""
        if self.features or name.casefold() not in _COUNTER_NAMES:
            return False
        counts = values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))
        if name and not counts and np.all(values == np.round(values)):
            raise ValueError(
                f"{name!r} may hold identifiers rather than a feature; "
                "leave it out with `ignore`, or list the features that you want under `features`"
            )
        return counts


def check_size(values: int) -> None:
    if values > MAX_VALUES:
        raise ValueError(f"it holds about {values:,} values, and the limit is {MAX_VALUES:,}")


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def tidy_labels(labels: NDArray) -> NDArray:
    """Numbers where all labels are numbers, so that 10 sorts after 2; otherwise words without padding."""
    if labels.dtype.kind in "biu":
        return labels
    if labels.dtype.kind != "f":
        spellings, which = np.unique(np.strings.strip(labels.astype(str)), return_inverse=True)
        words = spellings.tolist()
        numbers = [_number(word.replace(",", ".")) for word in words]
        if None in numbers:
            _check_words(words, numbers, which)
            return spellings[which]
        labels = np.array(numbers)[which]
    if not np.isfinite(labels).all():
        raise ValueError(f"the label of pattern {np.argmin(np.isfinite(labels)) + 1} is missing or infinite")
    whole = np.all((labels == np.round(labels)) & (np.abs(labels) < 2**53))
    return labels.astype(np.int64) if whole else labels


def _check_words(words: list[str], numbers: list[float | None], which: NDArray) -> None:
    """Refuse what would silently become a class of its own."""
    among_numbers = any(number is not None for number in numbers)
    seen: dict[str, str] = {}
    for index, word in enumerate(words):
        folded = " ".join(unicodedata.normalize("NFKC", word).casefold().split()).removesuffix(".")
        if folded in ("", "nan", "n/a", "#n/a") or (among_numbers and folded in _MISSING):
            first = np.argmax(which == index) + 1
            raise ValueError(f"some labels are missing (written as {word!r}), first that of pattern {first}")
        if seen.setdefault(folded, word) != word:
            raise ValueError(
                f"the labels {seen[folded]!r} and {word!r} differ only in letter case or punctuation; "
                "spell one class one way, and two classes more differently"
            )
