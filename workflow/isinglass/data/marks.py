"""What a point or a comma in a table's numbers means."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

# For each column, the numbers among its first cells, as they are written.
Numbers = Mapping[int, list[str]]

_WHOLE_OR_GROUPED = re.compile(r"[+-]?(\d{1,3}|[1-9]\d{0,2}[.,]\d{3})")
_CELLS_CHECKED = 10**6


def decimal_mark(numbers: Numbers, separator: str, text: bytes) -> str:
    """The commoner one in the first rows. If those do not tell, a comma before any digit does."""
    written = "".join(map("".join, numbers.values()))
    if excess := written.count(",") - written.count("."):
        return "," if excess > 0 else "."
    return "," if separator != "," and re.search(rb",\d", text) else "."


def check_grouping(
    numbers: Numbers, parse: Callable[..., pd.DataFrame], titles: list[str], separator: str, mark: str
) -> None:
    """A mark that is always followed by three digits may group thousands instead.

    47 beside 1,400 is suspect, since what writes 1,400 for 1.4 would write 47,000. A whole column like that
    is trusted where the separator implies the mark, or where another column shows it.
    """
    doubtful = {i for i, cells in numbers.items() if all(map(_WHOLE_OR_GROUPED.fullmatch, cells))}
    if not doubtful:
        return
    is_implied = (separator, mark) in ((",", "."), (";", ","))
    is_shown = any(mark in "".join(numbers[i]) for i in numbers.keys() - doubtful)
    for i, column in parse(usecols=doubtful, dtype=str, nrows=_CELLS_CHECKED // len(doubtful)).items():
        cells = column.dropna().str.strip()
        marked = cells[cells.str.contains("[.,]")]
        # Between commas, 1.234 beside 5 is just the shortest way to write them.
        is_shortest = (separator, mark) == (",", ".") and not marked.str.endswith("0").any()
        is_trusted = (is_implied or is_shown) and (len(marked) == len(cells) or is_shortest)
        if len(marked) and not is_trusted and all(map(_WHOLE_OR_GROUPED.fullmatch, cells)):
            place = f"row {marked.index[0]}, {titles[i]} holds {marked.iloc[0]!r}"
            raise ValueError(f"{place}, whose mark may group thousands; set `decimal` to '.' or ','")
