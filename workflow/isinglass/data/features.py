"""A user's features as numbers, where the file has words or text."""

import re

import numpy as np
import pandas as pd

from isinglass.data.columns import MISSING, NUMBER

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
