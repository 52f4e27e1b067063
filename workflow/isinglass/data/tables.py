"""CSV and TSV files as spreadsheets save them.

pandas reads the numbers. Only when it fails is the file walked cell by cell, to name the culprit.
"""

import csv
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from isinglass.data.columns import Selection, check_size, same_name

_ENCODING = "utf-8-sig"
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 100
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # what pandas calls an index once it has read it back
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class _Table:
    path: Path
    separator: str
    header_line: int
    names: list[str]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, with its number as a spreadsheet or an editor shows it."""
        with self.path.open(encoding=_ENCODING, newline="") as stream:
            body = islice(stream, self.header_line, None)
            reader = csv.reader(body, delimiter=self.separator, skipinitialspace=True)
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield self.header_line + reader.line_num, cells

    def place(self, row: int, column: int) -> str:
        name = self.names[column]
        return f"row {row}, column {column + 1}" + (f" ({name!r})" if name else "")


def read_table(path: Path, selection: Selection, decimal: str | None) -> tuple[NDArray[np.float64], NDArray]:
    """The features and the labels' text, from the rows below the header."""
    try:
        table = _find_header(path, selection.label)
        label, features = _choose_columns(table, selection)
        inputs, labels = _read_cells(table, label, features, decimal)
    except UnicodeDecodeError:
        raise ValueError('it is not UTF-8 text; in a spreadsheet, save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise ValueError(f"it is not a table; look for a quotation mark left open ({error})") from None
    _check_labels(table, label, labels)
    keep = [_is_feature(table, selection, column, inputs[:, i]) for i, column in enumerate(features)]
    return (inputs if all(keep) else inputs[:, keep]), labels


def _check_labels(table: _Table, column: int, labels: NDArray) -> None:
    """Some faults of layout parse without complaint, and show only in the labels."""
    name = table.names[column]
    numeric_names = all(_is_number(other, ".,") for other in table.names if other and other != name)
    if numeric_names and name in labels:
        raise ValueError(
            f"row {table.header_line} is no header, since {name!r} is a class; give the columns names"
        )
    if swallowed := next((label for label in set(labels) if "\n" in label), None):
        raise ValueError(
            f"the label {swallowed[:60]!r} spans several rows; look for a quotation mark left open"
        )
    if len(labels) > 2 and labels[-1].strip().casefold() in {"total", "sum"} - set(labels[:-1]):
        raise ValueError(f"its last row, {labels[-1]!r}, sums up the others; delete it")


def _find_header(path: Path, label: str) -> _Table:
    """The header is the first line that names the label beside something else. It shows the separator."""
    with path.open(encoding=_ENCODING, newline="") as stream:
        lines = list(islice(stream, _LINES_ABOVE_HEADER))
    for number, line in enumerate((line.removeprefix("#") for line in lines), start=1):  # as NumPy writes it
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = [
                cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            ]
            if sum(map(bool, cells)) > 1 and any(same_name(cell, label) for cell in cells):
                return _Table(path, separator, number, ["" if _UNNAMED.fullmatch(c) else c for c in cells])
    first = next((line.strip() for line in lines if line.strip()), None)
    if first is None:
        raise ValueError("it is empty")
    raise ValueError(
        f"no header names a column {label!r} beside the features, with commas, semicolons or tabs "
        f"between them; the file begins with {first[:120]!r}"
    )


def _choose_columns(table: _Table, selection: Selection) -> tuple[int, list[int]]:
    label, features = selection.positions(table.names)
    head = [cells for _, cells in islice(table.rows(), 20)]
    if not head:
        raise ValueError(f"it has no rows below its header in row {table.header_line}")
    row_bytes = sum(len(cell) + 1 for cells in head for cell in cells) / len(head)
    check_size(round(table.path.stat().st_size / row_bytes * len(table.names)))
    return label, features


def _read_cells(
    table: _Table, label: int, features: list[int], decimal: str | None
) -> tuple[NDArray[np.float64], NDArray]:
    marks = decimal or ".,"
    for mark in marks:
        frame = _parse(table, features, mark)
        if frame is None:
            continue
        labels = frame[label].fillna("").str.strip().to_numpy(dtype=object)
        inputs = frame[features].to_numpy(dtype=np.float64)
        filled = (labels != "") | ~np.isnan(inputs).all(axis=1)
        if not filled.all():
            inputs, labels = inputs[filled], labels[filled]
        unnamed = np.array([not table.names[column] for column in features])
        if all(labels) and np.all(np.isfinite(inputs).all(axis=0) | unnamed):
            if decimal is None:
                _check_decimal_mark(table, features, mark)
            return inputs, labels
    raise ValueError(_first_fault(table, label, features, marks))


def _parse(table: _Table, features: list[int], mark: str) -> pd.DataFrame | None:
    types = dict.fromkeys(range(len(table.names)), "str") | dict.fromkeys(features, "float64")
    with table.path.open(encoding=_ENCODING) as stream, warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)  # pandas would drop surplus cells
        for _ in range(table.header_line):
            stream.readline()
        try:
            return pd.read_csv(
                stream,
                sep=table.separator,
                decimal=mark,
                names=list(types),
                dtype=types,
                index_col=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""],
            )
        except (ValueError, pd.errors.ParserWarning):
            return None


def _first_fault(table: _Table, label: int, features: list[int], marks: str) -> str:
    width = len(table.names)
    named = [column for column in features if table.names[column]]
    others = sorted({label, *features} - set(named))
    for row, cells in table.rows():
        if any(map(str.strip, cells[width:])):
            return (
                f"row {row} has {len(cells)} cells, but the header in row {table.header_line} names {width}; "
                "give every column a name, and quote cells that contain the separator"
            )
        cells += [""] * (width - len(cells))
        sound = _plainly_numbers("\n".join(map(cells.__getitem__, named)), marks)
        for column in others if sound else sorted(named + others):
            cell = cells[column].strip()
            if not cell and table.names[column]:
                return f"{table.place(row, column)} is empty"
            if not cell or column == label:
                continue
            # The first number with a decimal mark settles the mark for the rest.
            fitting = "".join(mark for mark in marks if _is_number(cell, mark))
            if not fitting:
                rest = (
                    f" when the decimal mark is {marks!r}"
                    if len(marks) == 1 and set(cell) & set(".,")
                    else ""
                )
                return (
                    f"{table.place(row, column)} holds {cell[:40]!r}, which is not a finite number{rest}; "
                    "correct it, or leave the column out with `ignore`"
                )
            marks = fitting
    return "look for a quotation mark left open, or rows that end in more separators than the header"


def _plainly_numbers(lines: str, marks: str) -> bool:
    """A quick pass over a whole row. Where it fails, the row's cells are judged one by one."""
    foreign = "_.,".replace(marks, "") if len(marks) == 1 else "_.,"
    if not lines.isascii() or any(character in lines for character in foreign):
        return False
    try:
        return math.isfinite(sum(map(float, lines.replace(",", ".").split("\n"))))
    except ValueError:
        return False


def _is_number(cell: str, mark: str) -> bool:
    if cell.casefold() in ("true", "false"):  # read as 1 and 0
        return True
    pattern = rf"[+-]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d+)?"
    return bool(re.fullmatch(pattern, cell, re.ASCII)) and math.isfinite(float(cell.replace(",", ".")))


def _check_decimal_mark(table: _Table, features: list[int], mark: str) -> None:
    """A mark that is always followed by three digits may group thousands instead.

    Commas between semicolons are trusted as far as whole columns have them: 47,000 but not 47 beside 1,400.
    """
    if mark == "." and table.separator != ";":
        return
    suspect, rows, marked = None, 0, Counter[int]()
    for row, cells in table.rows():
        rows += 1
        for column in features if mark in "".join(cells) else ():
            if column < len(cells) and mark in cells[column]:
                if not _GROUPED.fullmatch(cells[column].strip()):
                    return
                marked[column] += 1
                suspect = suspect or f"{table.place(row, column)} holds {cells[column]!r}"
    if suspect and not (table.separator + mark == ";," and min(marked.values()) == rows):
        raise ValueError(
            f"{suspect}, where {mark!r} may be a decimal mark or group thousands; "
            f"if it is a decimal mark, set `decimal` to {mark!r}, and if not, save the numbers without grouping"
        )


def _is_feature(table: _Table, selection: Selection, column: int, values: NDArray[np.float64]) -> bool:
    name = table.names[column]
    # Spreadsheets pad rows with separators, which makes columns with neither a name nor a value.
    if np.isnan(values).all() or selection.is_row_number(name, values):
        return False
    if not name:
        raise ValueError(
            f"column {column + 1} has no name, so it may be an index rather than a feature; "
            'name it, delete it, or leave it out with ignore=[""]'
        )
    return True
