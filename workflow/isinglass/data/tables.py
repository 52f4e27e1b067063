"""Tables of text, and workbooks, as cells of features and labels. Rows and columns are as an editor counts."""

import io
import re
import warnings
from functools import partial
from itertools import zip_longest
from pathlib import Path

import fsspec
import pandas as pd
from bs4 import UnicodeDammit

from isinglass.data.columns import (
    MAX_BYTES,
    MISSING,
    NUMBER,
    Cells,
    Selection,
    check_size,
    check_unpacked_size,
)
from isinglass.data.formats import WORKBOOKS, format_of
from isinglass.data.headers import Top, column_names, find_top, is_data
from isinglass.data.marks import check_grouping, decimal_mark

_CELLS = {"skipinitialspace": True, "skip_blank_lines": False, "na_values": MISSING, "keep_default_na": False}
_CELLS |= {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}  # exact from 3.1


def read_table(path: Path, selection: Selection, decimal: str | None, header: bool) -> Cells:
    text = _text(path, selection.label)
    text, top = _tidied(text, find_top(text, selection.label, header, decimal))
    names, columns = column_names(top, header), list(zip_longest(*top.rows, fillvalue=""))
    titles = [
        f"column {i + 1} ({repr(name) if header else 'position ' + name})" for i, name in enumerate(names)
    ]
    check_size(values=text.count(b"\n") * len(names))
    label, features = selection.positions(names)

    numbers = {i: list(filter(NUMBER.fullmatch, columns[i][header:])) for i in features}
    mark = decimal or decimal_mark(numbers, top.separator, text)
    parse = partial(_parse, text, top, mark)
    frame = parse(dtype={label: object})
    if frame[label].hasnans:  # or else no row is empty
        frame = frame.dropna(how="all")

    if len(surplus := frame.iloc[:, len(names) :].dropna(how="all")):
        raise ValueError(f"row {surplus.index[0]} has more cells than the first, which has {len(names)}")
    if header and is_data(list(filter(None, names)), names[label] in frame[label].values, selection.label):
        raise ValueError(
            f"row {len(top.above)} is no header; use `header=False` and a position, or the label's name"
        )
    if decimal is None:
        kinds = [dtype.kind for dtype in frame.dtypes]
        check_grouping(
            {i: numbers[i] for i in features if kinds[i] != "i"}, parse, titles, top.separator, mark
        )

    # Padding makes columns with neither a name nor a value, and R and pandas give none to the rows' names.
    idle = {i for i in features if not (names[i] if header else any(columns[i])) and frame[i].isna().all()}
    if not names[0] and frame[0].dtype == "str" and frame[0].is_unique:
        idle.add(0)
    features, frame = [i for i in features if i not in idle], frame.rename(columns=dict(enumerate(titles)))
    return Cells(frame.iloc[:, features], [names[i] for i in features], frame.iloc[:, label], mark)


def _text(path: Path, label: str) -> bytes:
    """As UTF-8. A workbook's sheet becomes text too, so that it is judged like any other table."""
    check_size(size=path.stat().st_size)
    if format_of(path) in WORKBOOKS:
        check_unpacked_size(path)
        book = pd.read_excel(path, None, engine="calamine", header=None, dtype=object, na_filter=False)
        sheet = max(book.values(), key=lambda cells: label in cells.head(100).to_numpy())  # or else the first
        return sheet.replace(r"[\s;]", " ", regex=True).to_csv(header=False, index=False).encode()
    with fsspec.filesystem("file").open(path, compression="infer") as stream:
        check_size(size=len(content := stream.read(MAX_BYTES + 1)))
    # UTF-16 shows by its byte-order mark. With it, these are the encodings that spreadsheets write.
    return str(UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup).encode()


def _tidied(text: bytes, top: Top) -> tuple[bytes, Top]:
    """Without what would mislead pandas: quotation marks in the lines to skip, and tabs that only align."""
    text = text.replace(b'"', b"", "".join(top.above).count('"'))
    only_tabs_differ = len({sum(map(bool, row)) for row in top.rows}) == 1 < len(set(map(len, top.rows)))
    if top.separator == "\t" and only_tabs_differ:
        text = re.sub(rb"(?<![^\t\r\n])\t+|\t+(?![^\r\n])", b"", text)
        top = top._replace(rows=[list(filter(None, row)) for row in top.rows])
    return text, top


def _parse(text: bytes, top: Top, mark: str, **options: object) -> pd.DataFrame:
    options |= {"sep": top.separator.replace(" ", r"\s+"), "decimal": mark, "skiprows": len(top.above)}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(io.BytesIO(text), names=range(max(map(len, top.rows))), **_CELLS, **options)
    return frame.set_axis(frame.index + len(top.above) + 1)
