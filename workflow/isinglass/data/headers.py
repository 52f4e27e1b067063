"""Where a table begins below its title, what stands between its cells, and what its columns are called."""

import csv
import io
import re
from itertools import islice, pairwise
from typing import NamedTuple

from isinglass.data.columns import MISSING, NUMBER, POSITION
from isinglass.data.formats import LIBSVM

Row = list[str]

_LINES_LOOKED_AT, _MOST_TITLE_LINES, _CELLS_LOOKED_AT = 200, 99, 10**4
_LIBSVM_ROW = re.compile(r"[-+.\d]+( +\d+:[-+.\deE]+)+( #.*)?")
_ONE_NUMBER_OR_TWO = re.compile(r"[+-]?\d+,\d+ +[^,]+")
_SNIFFER = csv.Sniffer()
_SNIFFER.preferred = ["\t", ";", ",", "|", " "]


class Top(NamedTuple):
    """The beginning of a table."""

    separator: str
    above: list[str]  # the lines before the data: any title, and the header
    rows: list[Row]  # the header if there is one, and the first rows of data


def find_top(text: bytes, label: str, header: bool, decimal: str | None) -> Top:
    lines = [
        line.strip("\n ") for line in islice(io.TextIOWrapper(io.BytesIO(text), "utf-8"), _LINES_LOOKED_AT)
    ]
    if not (filled := [line for line in lines if re.search(r"\w", line)]):
        raise ValueError("it is empty")
    typical = filled[len(filled) * 2 // 3]
    if _LIBSVM_ROW.fullmatch(typical):
        raise ValueError(LIBSVM)
    is_named = header and not POSITION.fullmatch(label)
    separator = _separator_beside(label, filled) if is_named else _separator_within(typical, decimal)
    usual_width = len(_split(separator, typical)[0])

    for number, (line, following) in enumerate(pairwise(lines[: _MOST_TITLE_LINES + 2]), start=1):
        (first,) = _split(separator, line.removeprefix("#"))  # NumPy writes its header as a remark
        fits = (
            label.strip().casefold() in map(str.casefold, first) if is_named else _is_row(first, usual_width)
        )
        if fits and not _is_title(line, first, following, header):
            below = lines[number : number + 10 + _CELLS_LOOKED_AT // len(first)]
            if rows := list(filter(any, _split(separator, *below))):
                return Top(separator, lines[: number if header else number - 1], [first, *rows])
    lack = f"no header names a column {label!r} above rows (for none, set `header=False`)"
    raise ValueError(
        f"{lack if is_named else 'it is no table of two columns'}; it begins {filled[0][:120]!r}"
    )


def _separator_beside(label: str, lines: list[str]) -> str:
    """What stands next to the label's name in the header, or else spaces."""
    cell = rf'[ "]*{re.escape(label.strip())}[ "]*'
    heading = re.compile(rf"([,;\t|]){cell}(?:$|\1)|^#?{cell}([,;\t|])", re.I)
    return next((found[1] or found[2] for found in map(heading.search, lines) if found), " ")


def _separator_within(line: str, decimal: str | None) -> str:
    if not _ONE_NUMBER_OR_TWO.fullmatch(line):
        return _SNIFFER.sniff(line + " ", "\t;,| ").delimiter
    if decimal is None:
        raise ValueError(f"the comma in {line[:60]!r} may part two cells or not; set `decimal` to '.' or ','")
    return " " if decimal == "," else ","


def _split(separator: str, *lines: str) -> list[Row]:
    bare = (line.expandtabs(1).strip() if separator == " " else line for line in lines)
    return [
        [cell.strip() for cell in row] for row in csv.reader(bare, delimiter=separator, skipinitialspace=True)
    ]


def _is_row(cells: Row, usual_width: int) -> bool:
    """A short one is still data if it holds numbers."""
    return 2 * len(cells) > usual_width or (len(cells) > 1 and all(map(NUMBER.fullmatch, cells[:-1])))


def _is_title(line: str, cells: Row, following: str, header: bool) -> bool:
    """Of several remarks, the last may be the header."""
    is_words = not any(map(NUMBER.fullmatch, cells))
    is_remark = line.startswith("#" if is_words else "# ") and (not header or following.startswith("# "))
    return is_remark or (is_words and sum(map(bool, cells)) < 2)


def column_names(top: Top, header: bool) -> list[str]:
    """Of the columns up to the last that is not padding. Without a header, they are the positions."""
    first, *rows = top.rows
    filled = (
        i for row in ([first] if header else top.rows) for i, cell in enumerate(row[: len(first)]) if cell
    )
    width = max(filled) + 1
    if not header:
        return list(map(str, range(width)))
    # R leaves out the cell above the rows' names, and pandas renames an index that it has read back.
    has_row_names = len({row[0] for row in rows if len(row) == len(first) + 1 and row[-1]}) == len(rows)
    return [""] * has_row_names + [re.sub(r"^Unnamed: \d+$", "", name) for name in first[:width]]


def is_data(names: list[str], label_is_a_class: bool, label: str) -> bool:
    """Whether a header is none. It takes two signs, since wavelengths make numbers names, as does pandas."""
    are_numbers = 2 * sum(bool(NUMBER.fullmatch(name)) or name in MISSING for name in names) >= len(names)
    count_up = len(names) > 2 and all(
        str(i) == name for i, name in enumerate(names[: max(3, len(names) - 1)])
    )
    return sum([are_numbers, label_is_a_class, bool(POSITION.fullmatch(label))]) >= 2 and not count_up
