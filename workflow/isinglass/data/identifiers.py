"""Columns that name their rows. As a feature, such large numbers would decide every sign."""

import re

import numpy as np

_SURE_NAME = re.compile(r"^(|#|index|row|no\.?|level_0|\.\.\.\d+)$|(\b|_)id(\b|_)|(?-i:[a-z]I[dD]$)", re.I)
_LIKELY_NAME = re.compile(r"((?<![abc])id|idx|index|no|nr|num|number|code|key|serial|subject|#)\W*$", re.I)


def numbers_the_rows(values: np.ndarray, name: str, title: str) -> bool:
    """Whether a column plainly does. One that may hold identifiers is refused."""
    surely_named, likely_named = bool(_SURE_NAME.search(name)), bool(_LIKELY_NAME.search(name))
    if not surely_named and values.min() >= 0 and values.max() < min(len(values) - 1, 1000):
        return False  # pixels, grades, ages
    values = values[np.isfinite(values)]
    if len(values) < 2 or (name and np.any(values != np.round(values))):
        return False
    counts_up = np.all(np.diff(values) == 1)
    if counts_up and values[0] in (0, 1) and (surely_named or likely_named or name == "X"):  # X is R's index
        return True
    if surely_named or (counts_up and len(values) > 2) or _unlike_measurements(values, likely_named):
        raise ValueError(f"{title} may hold identifiers; name it under `ignore` or `features`")
    return False


def _unlike_measurements(values: np.ndarray, likely_named: bool) -> bool:
    """Whether whole numbers look like serial numbers or codes."""
    rows, repeats = len(values), len(values) - len(np.unique(values))
    low, middle, high = np.percentile(values, [25, 50, 75])
    by_chance = rows**2 / (4 * (high - low) + 2)  # the repeats among measurements of this spread
    if not repeats and rows > 9 and by_chance > (2 if np.all(np.diff(values) > 0) else 10):
        return True
    # Codes are long, of one length and not round. Only a name or too many repeats tell them from a census.
    like_codes = 1000 <= middle < 1e10 and high < 3 * low and np.mean(values % 10 == 0) < 0.5
    unlike_counts = middle >= 1e6 and (repeats > 20 * by_chance or high < 1.01 * low)
    return bool(like_codes and (likely_named or unlike_counts))
