"""A user's labels: nothing may silently become a class, and no two classes may merge."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from isinglass.data.columns import MISSING, NUMBER

_SUMMARY = re.compile(r"\b((sub)?totals?|sum(me)?|average|avg|mean|median|std(ev)?|min|max|count)\b", re.I)


def missing_labels(labels: pd.Series) -> NDArray[np.bool_]:
    words = {label: str(label).strip() for label in labels.unique()}
    # "None" is a class beside other words, and a dash beside a plus.
    blank = "-?inf" + "|none|unknown" * any(map(NUMBER.fullmatch, words.values()))
    blank += "|[-–—.]+" * ("+" not in words.values())
    absent = [label for label, word in words.items() if word in MISSING or re.fullmatch(blank, word, re.I)]
    return labels.isin(absent).to_numpy()


def tidy_labels(labels: pd.Series, inputs: NDArray) -> NDArray:
    """Numbers where all labels are numbers, so that 10 sorts after 2; otherwise words without padding."""
    if (values := labels.to_numpy(copy=True)).dtype.kind not in "biuf":
        which, classes = pd.factorize(labels)[0], labels.drop_duplicates().astype(str).str.strip()
        _check_spellings(classes, numeric := all(map(NUMBER.fullmatch, classes)))
        if classes.index[-1] == labels.index[-1] and _sums_up(last := classes.iloc[-1], inputs):
            raise ValueError(f"row {labels.index[-1]}, labelled {last!r}, sums up the others; delete it")
        values = np.array([float(word.replace(",", ".")) if numeric else word for word in classes])[which]
    whole = values.dtype.kind == "f" and np.all((values == np.round(values)) & (np.abs(values) < 2**53))
    return values.astype(np.int64) if whole else values


def _check_spellings(classes: pd.Series, numeric: bool) -> None:
    seen: dict[str | float, tuple[str, str]] = {}
    for row, word in classes.items():
        place = f"{word[:60]!r} in row {row}, {classes.name}"
        if "\n" in word:
            raise ValueError(f"the label {place} spans several rows; look for a quotation mark left open")
        folded = " ".join(unicodedata.normalize("NFKC", word).casefold().split()).removesuffix(".")
        meaning = float(word.replace(",", ".")) if NUMBER.fullmatch(word) else folded
        spelling = re.sub(r"^\+|[.,]0*$", "", word) if numeric else word  # +2 and 2.0 are plainly 2
        if seen.setdefault(meaning, (spelling, place))[0] != spelling:
            raise ValueError(f"the labels {seen[meaning][1]} and {place} look alike; respell one of them")


def _sums_up(label: str, inputs: NDArray) -> bool:
    """By the last row's label, or by its values where there are too many rows for that to be chance."""
    summaries = inputs[:-1].sum(axis=0) / [[1], [max(1, len(inputs) - 1)]]
    adds_up = len(inputs) > 5 and np.isclose(inputs[-1], summaries, rtol=0.01).all(axis=1).any()
    return bool(adds_up or _SUMMARY.search(label))
