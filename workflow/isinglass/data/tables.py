"""Tables of text, and workbooks: where the header is, and what a point or a comma in a number means."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import charset_normalizer
import fsspec
import pandas as pd

from isinglass.data.columns import MISSING, NUMBER, POSITION, Column, Selection, Sheet, check_size

MAX_BYTES = 4 * 10**9
_GROUPED = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_WHOLE_OR_GROUPED = re.compile(rf"[+-]?\d{{1,3}}|{_GROUPED}")
_SNIFFER = csv.Sniffer()
_SNIFFER.preferred = ["\t", ";", ",", "|", " "]


def read_text(path: Path) -> bytes:
    with fsspec.filesystem("file").open(path, compression="infer") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"it holds more text than the limit of {MAX_BYTES:,} bytes")
    # The encodings that spreadsheets write. Tables are not prose, so none is rejected for looking like noise.
    texts = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=99)
    if not texts:
        raise ValueError('it is not text in UTF-8, UTF-16 or Windows-1252; save it as "CSV UTF-8"')
    return str(texts.best()).encode()


def read_workbook(path: Path) -> bytes:
    """The first sheet as text, so that it is judged like any other table."""
    cells = pd.read_excel(path, engine="calamine", header=None, dtype=object, na_filter=False)
    return cells.replace(r"[\s;]", " ", regex=True).to_csv(header=False, index=False).encode()


def parse_table(text: bytes, selection: Selection, decimal: str | None, header: bool) -> Sheet:
    stream = io.TextIOWrapper(io.BytesIO(text), "utf-8")
    lines = [stream.readline().strip("\n ") for _ in range(200)]
    separator, above, top = _first_rows(lines, selection.label, header)
    if separator == "\t" and len({sum(map(bool, row)) for row in top}) == 1 < len(set(map(len, top))):
        # Tabs that align the cells, since only their number differs from row to row.
        text, top = re.sub(rb"(?<![^\t\r\n])\t+", b"", text), [list(filter(None, row)) for row in top]
    names, head = _names(top, header), [row + [""] * (max(map(len, top)) - len(row)) for row in top[header:]]
    check_size(max(text.count(b"\n"), len(head)) * len(names))
    label, features = selection.positions(names)
    numbers = {i: [row[i] for row in head if NUMBER.fullmatch(row[i])] for i in features}
    shown = "".join(map("".join, numbers.values()))
    commas = "." not in shown and ("," in shown or (separator != "," and re.search(rb",\d", text)))
    mark = decimal or ("," if commas else ".")

    def parse(**options: object) -> pd.DataFrame:
        dialect = {"sep": separator.replace(" ", r"\s+"), "decimal": mark, "skipinitialspace": True}
        rows = {"skiprows": above, "names": range(len(head[0])), "skip_blank_lines": False}
        blanks = {"na_values": MISSING, "keep_default_na": False}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(io.BytesIO(text), **dialect, **rows, **blanks, **options)
        return frame.set_axis(frame.index + above + 1).dropna(how="all")

    frame = parse(dtype={label: object})
    if len(surplus := frame.iloc[:, len(names) :].dropna(how="all")):
        raise ValueError(
            f"row {surplus.index[0]} has more cells than the {len(names)} of row {above + (not header)}; "
            "give every column a name, and quote cells that contain the separator"
        )
    columns = [
        Column(name, f"column {i + 1}" + f" ({name!r})" * (header and name != ""), frame[i].to_numpy())
        for i, name in enumerate(names)
    ]
    if header:
        _check_header(names, columns[label], above, by_position=bool(POSITION.fullmatch(selection.label)))
    if decimal is None:
        fractional = {i: cells for i, cells in numbers.items() if columns[i].values.dtype.kind != "i"}
        _check_grouping(fractional, partial(parse, dtype=str), columns, separator + mark)
    # Padding makes columns with neither a name nor a value, and R and pandas give none to the rows' names.
    idle = {i for i in features if not (header and names[i]) and frame[i].isna().all()}
    idle |= {0} if not names[0] and frame[0].dtype == "str" and frame[0].is_unique else set()
    return Sheet(
        frame.index.to_numpy(), columns[label], [columns[i] for i in features if i not in idle], mark
    )


def _first_rows(lines: list[str], label: str, header: bool) -> tuple[str, int, list[list[str]]]:
    """The separator, the number of lines above the data, and the cells from the header or first row on."""
    filled = [line for line in lines if re.search(r"\w", line)] or [""]
    named = header and not POSITION.fullmatch(label)
    cell = rf'[ "]*{re.escape(label.strip())}[ "]*'
    heading = re.compile(rf"[,;\t|]{cell}($|[,;\t|])|^#?{cell}[,;\t|]", re.I)
    typical = next(filter(heading.search, filled * named), filled[len(filled) * 2 // 3])
    separator = _SNIFFER.sniff(typical + " ", "\t;,| ").delimiter

    def split(some: list[str]) -> list[list[str]]:
        bare = (line.replace("\t", " ").strip() if separator == " " else line for line in some)
        rows = csv.reader(bare, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))] or [[]]

    for start, line in enumerate(lines[:100]):
        first = split([line.removeprefix("#")])[0]  # as NumPy writes a header
        remark = line.startswith("#") and (not header or lines[start + 1].startswith("# "))
        names_label = label.strip().casefold() in map(str.casefold, first)
        fits = names_label if named else 2 * len(first) > len(split([typical])[0])
        if fits and not remark and sum(map(bool, first)) > 1:
            return separator, start + header, [first, *filter(None, split(lines[start + 1 :]))]
    raise ValueError(
        f"no header names a column {label!r} beside the features; without one, set `header` to false and give "
        f"the position of `label`. The file begins with {filled[0][:120]!r}"
        if named and filled[0]
        else "it is empty, or has one column"
    )


def _names(top: list[list[str]], header: bool) -> list[str]:
    """Without a header, the columns are named by their positions."""
    if len(top) < 2:
        raise ValueError("it has no rows below its first")
    width = max(i for i, cell in enumerate(top[0]) if cell) + 1
    if not header:
        return [
            str(i)
            for i in range(max([width, *(len(top[0]) for row in top if len(row) == len(top[0]) and row[-1])]))
        ]
    # R leaves out the cell above the rows' names, and pandas renames an index that it has read back.
    shifted = (
        all(len(row) == len(top[0]) + 1 and row[-1] for row in top[1:])
        and len({row[0] for row in top[1:]}) == len(top) - 1
    )
    return [""] * shifted + [re.sub(r"^Unnamed: \d+$", "", name) for name in top[0][:width]]


def _check_header(names: list[str], label: Column, row: int, by_position: bool) -> None:
    """Numbers are names only as pandas' 0, 1, 2, or beside a label's name, as wavelengths are."""
    others = [name for name in names if name and name != label.name]
    numeric = 2 * sum(bool(NUMBER.fullmatch(name)) for name in others) > len(others)
    counted = list(filter(None, names))[:3] == ["0", "1", "2"]
    if numeric + by_position + (label.name in label.values) > 1 and not counted:
        raise ValueError(
            f"row {row} is no header, but data; set `header` to false and give the position of `label`, "
            "or name the label's column"
        )


def _check_grouping(
    numbers: dict[int, list[str]], read: Callable[..., pd.DataFrame], columns: list[Column], dialect: str
) -> None:
    """A mark that is always followed by three digits may group thousands instead.

    47 beside 1,400 is suspect, since what writes 1,400 for 1.4 would write 47,000. A whole column like that
    is trusted where the separator implies the mark, or where another column shows it.
    """
    unsettled = [i for i, cells in numbers.items() if all(map(_WHOLE_OR_GROUPED.fullmatch, cells))]
    trusted = dialect in (",.", ";,") or any(
        dialect[1] in "".join(numbers[i]) for i in {*numbers} - {*unsettled}
    )
    for i, column in read(usecols=unsettled, nrows=10**6 // len(unsettled)).items() if unsettled else ():
        cells = column.dropna().str.strip()
        grouped = cells[cells.str.fullmatch(_GROUPED)]
        # Between commas, 1.234 beside 5 is just the shortest way to write them.
        mixed = len(grouped) < len(cells) and (dialect != ",." or grouped.str.endswith("0").any())
        if len(grouped) and (mixed or not trusted) and cells.str.fullmatch(_WHOLE_OR_GROUPED).all():
            raise ValueError(
                f"row {grouped.index[0]}, {columns[i].title} holds {grouped.iloc[0]!r}, whose mark may "
                "group thousands; if it is decimal, set `decimal` to it, and if not, save the numbers without grouping"
            )
