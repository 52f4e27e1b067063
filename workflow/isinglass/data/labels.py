"""A user's labels: nothing may silently become a class, and no two classes may merge."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from isinglass.data.columns import MISSING, NUMBER, Sheet, spellings

_SUMMARY = re.compile(
    r"\b((sub)?totals?|sum(me)?|average|avg|mean|median|std(ev)?|gesamt|mittelwert)\b", re.I
)


def missing_labels(labels: NDArray) -> NDArray[np.bool_]:
    if labels.dtype.kind in "biuf":
        return ~np.isfinite(labels)
    words, which = spellings(labels)
    # A dash is a class beside a plus, and "None" beside other words.
    blanks = ["none", "unknown", "inf"] if any(map(NUMBER.fullmatch, words)) else []
    blanks += [] if "+" in words else ["-", "--", "–", "—", "."]
    return np.array(
        [w in MISSING or w.casefold() in blanks or bool(re.fullmatch("#.+[!?]", w)) for w in words]
    )[which]


def tidy_labels(sheet: Sheet, kept: NDArray[np.bool_], inputs: NDArray) -> NDArray:
    """Numbers where all labels are numbers, so that 10 sorts after 2; otherwise words without padding."""
    labels = sheet.label.values[kept]
    if labels.dtype.kind not in "biuf":
        words, which = spellings(labels)
        places = [
            f"{word[:60]!r} in row {row}"
            for word, row in zip(words, sheet.rows[kept][np.unique(which, return_index=True)[1]], strict=True)
        ]
        numeric = all(map(NUMBER.fullmatch, words))
        _check_spellings(words, places, numeric)
        if (
            len(which) > 2
            and which[-1] not in which[:-1]
            and (_SUMMARY.search(words[-1]) or _sums_up(inputs))
        ):
            raise ValueError(
                f"the label {places[-1]} of {sheet.label.title} sums up the others; delete that row"
            )
        labels = np.array([float(word.replace(",", ".")) for word in words] if numeric else words)[which]
    whole = labels.dtype.kind == "f" and np.all((labels == np.round(labels)) & (np.abs(labels) < 2**53))
    return labels.astype(np.int64) if whole else labels


def _check_spellings(words: list[str], places: list[str], numeric: bool) -> None:
    seen: dict[str | float, tuple[str, str]] = {}
    for word, place in zip(words, places, strict=True):
        if "\n" in word:
            raise ValueError(f"the label {place} spans several rows; look for a quotation mark left open")
        folded = " ".join(unicodedata.normalize("NFKC", word).casefold().split()).removesuffix(".")
        meaning = float(word.replace(",", ".")) if NUMBER.fullmatch(word) else folded
        spelling = re.sub(r"^\+|[.,]0*$", "", word) if numeric else word  # +2 and 2.0 are plainly 2
        if seen.setdefault(meaning, (spelling, place))[0] != spelling:
            raise ValueError(
                f"the labels {seen[meaning][1]} and {place} differ only in letter case, punctuation or "
                "how a number is written; spell one class one way, and two classes more differently"
            )


def _sums_up(inputs: NDArray) -> bool:
    """Whether the last row is the sum or the mean of too many others for that to be chance."""
    return len(inputs) > 5 and any(
        np.allclose(inputs[-1], summary(inputs[:-1], axis=0), rtol=1e-3) for summary in (np.sum, np.mean)
    )
