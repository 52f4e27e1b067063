"""A user's features: words become numbers, and identifiers, which would decide every sign, are kept out."""

import re

import numpy as np
from numpy.typing import NDArray

from isinglass.data.columns import MISSING, NUMBER, Column, Sheet, spellings

_SURE_NAME = re.compile(r"^(|#|index|row|no\.?|level_0|\.\.\.\d+)$|(\b|_)id(\b|_)|(?-i:[a-z]I[dD]$)", re.I)
_LIKELY_NAME = re.compile(r"(^x|id|idx|index|no|nr|num|number|code|key|serial|#)\W*$", re.I)


def as_numbers(sheet: Sheet) -> list[NDArray]:
    """Each feature's values, with NaN where one is missing. A column of two words is −1 and +1."""
    text = {i: spellings(c.values) for i, c in enumerate(sheet.features) if c.values.dtype.kind not in "biuf"}
    words = {
        i: sorted({cell.casefold() for cell in cells if cell not in MISSING})
        for i, (cells, _) in text.items()
    }
    pairs = [two for two in words.values() if len(two) == 2 and not any(map(_looks_numeric, two))]
    numbers = [column.values for column in sheet.features]
    for i, (cells, which) in text.items():
        # A column in which everyone said "no" takes its pair from the others.
        pair = next((two for two in [["false", "true"], *pairs] if set(words[i]) <= set(two)), [])
        code = dict(zip(pair, (0 if "true" in pair else -1, 1), strict=False))
        values = [code.get(cell.casefold(), _number(cell, sheet.decimal)) for cell in cells]
        if None in values:
            first, column = values.index(None), sheet.features[i]
            mark = f" when `decimal` is {sheet.decimal!r}" * bool(NUMBER.fullmatch(cells[first]))
            raise ValueError(
                f"row {sheet.rows[np.argmax(which == first)]}, {column.title} holds {cells[first][:40]!r}, which is "
                f"not a number{mark}, nor one of two words; correct it, or leave it out with ignore=[{column.name!r}]"
            )
        numbers[i] = np.array(values, np.float64)[which]
    return numbers


def _looks_numeric(word: str) -> bool:
    return bool(re.match(r"[^\w<>]*\d", word))


def _number(cell: str, decimal: str) -> float | None:
    if NUMBER.fullmatch(cell) and ".,".replace(decimal, "") not in cell:
        return float(cell.replace(",", "."))
    return np.nan if cell in MISSING or cell.casefold() in ("-", ".", "none") else None


def numbers_the_rows(column: Column, values: NDArray) -> bool:
    """Whether a column plainly does. One that may hold identifiers is refused."""
    values = values[np.isfinite(values)].astype(np.float64)
    if len(values) < 2 or (column.name and np.any(values != np.round(values))):
        return False
    rows, distinct, span = len(values), len(np.unique(values)), np.ptp(values) + 1
    low, middle, high = np.percentile(values, [25, 50, 75])
    sure, likely = _SURE_NAME.search(column.name), _LIKELY_NAME.search(column.name)
    counts = bool(np.all(np.diff(values) == 1))
    if counts and values[0] in (0, 1) and (sure or likely):
        return True
    chance_repeats = rows * (rows - 1) / 2 / span  # the fewest that measurements over this span would show
    long_code = 1e6 <= middle < 1e10 and high < 3 * low and np.mean(values % 10 == 0) < 0.5
    if (
        sure
        or (likely and (middle >= 1000 or distinct > max(rows / 2, 10)))
        or (counts and rows > 2)
        or (distinct == rows and chance_repeats > 7)
        or (long_code and (rows - distinct > 20 * chance_repeats or chance_repeats > 1e-4 * rows**2))
    ):
        raise ValueError(
            f"{column.title} may hold identifiers rather than a feature; "
            f"leave it out with ignore=[{column.name!r}], or list the features that you want under `features`"
        )
    return False
