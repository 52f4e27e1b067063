"""A user's features: words become numbers, and identifiers, which would decide every sign, are kept out."""

import re

import numpy as np
import pandas as pd

from isinglass.data.columns import MISSING, NUMBER

_SURE_NAME = re.compile(r"^(|#|index|row|no\.?|level_0|\.\.\.\d+)$|(\b|_)id(\b|_)|(?-i:[a-z]I[dD]$)", re.I)
_LIKELY_NAME = re.compile(r"((?<![abc])id|idx|index|no|nr|num|number|code|key|serial|subject|#)\W*$", re.I)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(\1\d{3})*([.,]\d+)?")


def as_numbers(features: pd.DataFrame, decimal: str, ungroup: bool) -> pd.DataFrame:
    """With NaN where a value is missing. Two words are −1 and +1, but false and true are 0 and 1."""
    text = [i for i, dtype in enumerate(features.dtypes) if dtype.kind not in "biuf"]
    cells = {i: features.iloc[:, i].dropna().drop_duplicates() for i in text}
    words = {i: {str(cell).strip().casefold() for cell in cells[i]} - set(MISSING) for i in text}
    pairs = [w for w in words.values() if len(w) == 2 and not any(re.match(r"[^\w<>]*\d", one) for one in w)]
    codes = [{"false": 0, "true": 1}, *(dict(zip(sorted(pair), (-1, 1), strict=True)) for pair in pairs)]
    for i in text:
        # A column in which everyone said "no" takes its pair from another.
        code = next((code for code in codes if words[i] <= set(code)), {})
        numbers = {cell: _number(cell, code, decimal, ungroup) for cell in cells[i]}
        for row, cell in cells[i].items():
            if numbers[cell] is None:
                place = f"row {row}, {cells[i].name} holds {str(cell)[:40]!r}"
                raise ValueError(f"{place}, neither one of two words nor a number; use `ignore` or `decimal`")
        features.isetitem(i, features.iloc[:, i].map(numbers).astype(float))
    return features


def _number(cell: object, code: dict[str, int], decimal: str, ungroup: bool) -> float | None:
    word = str(cell).strip().replace("−", "-")
    if ungroup and isinstance(cell, str) and (grouped := _GROUPED.fullmatch(word)) and grouped[1] != decimal:
        word = word.replace(grouped[1], "")
    if NUMBER.fullmatch(word) and (isinstance(cell, float) or ".,".replace(decimal, "") not in word):
        return float(word.replace(",", "."))
    return code.get(word.casefold(), np.nan if word in (*MISSING, "-", ".", "None") else None)


def numbers_the_rows(values: np.ndarray, name: str, title: str) -> bool:
    """Whether a column plainly does. One that may hold identifiers is refused."""
    sure, likely = _SURE_NAME.search(name), _LIKELY_NAME.search(name)
    if not sure and values.min() >= 0 and values.max() < min(len(values) - 1, 1000):  # pixels, grades, ages
        return False
    if len(values := values[np.isfinite(values)]) < 2 or (name and np.any(values != np.round(values))):
        return False
    rows, repeats, steps = len(values), len(values) - len(np.unique(values)), np.diff(values)
    if (
        (counts := np.all(steps == 1)) and values[0] in (0, 1) and (sure or likely or name == "X")
    ):  # R's name for an index
        return True
    low, middle, high = np.percentile(values, [25, 50, 75])
    by_chance = rows**2 / (4 * (high - low) + 2)  # the repeats among measurements of this spread
    serial = not repeats and rows > 9 and by_chance > (2 if np.all(steps > 0) else 10)
    # Codes are long, of one length and not round. Only a name or too many repeats tell them from a census.
    code_like = 1000 <= middle < 1e10 and high < 3 * low and np.mean(values % 10 == 0) < 0.5
    telling = likely or (middle >= 1e6 and (repeats > 20 * by_chance or high < 1.01 * low))
    if sure or serial or (counts and rows > 2) or (code_like and telling):
        raise ValueError(f"{title} may hold identifiers; name it under `ignore` or `features`")
    return False
