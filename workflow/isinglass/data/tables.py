"""Tables of text, and workbooks: where the header is, and what a point or a comma in a number means."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from itertools import islice, pairwise, zip_longest
from pathlib import Path

import fsspec
import pandas as pd
from bs4 import UnicodeDammit

from isinglass.data.columns import MAX_BYTES, MISSING, NUMBER, POSITION, Selection, check_size
from isinglass.data.formats import LIBSVM, WORKBOOKS, format_of

_WHOLE_OR_GROUPED = re.compile(r"[+-]?(\d{1,3}|[1-9]\d{0,2}[.,]\d{3})")
_CELLS = {"skipinitialspace": True, "skip_blank_lines": False, "na_values": MISSING, "keep_default_na": False}
_CELLS |= {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}  # exact from 3.1
_SNIFFER = csv.Sniffer()
_SNIFFER.preferred = ["\t", ";", ",", "|", " "]


def read_table(path: Path, selection: Selection, decimal: str | None, header: bool) -> tuple:
    """The features, their names, the labels and the decimal mark. Rows and columns are as an editor counts."""
    text, separator, above, top = _first_rows(_text(path, selection.label), selection.label, header)
    if separator == "\t" and len({sum(map(bool, row)) for row in top}) == 1 < len(set(map(len, top))):
        # Tabs that align the cells, since only their number differs from row to row.
        text = re.sub(rb"(?<![^\t\r\n])\t+|\t+(?![^\r\n])", b"", text)
        top = [list(filter(None, row)) for row in top]
    names, head = _names(top, header), list(zip_longest(*top, fillvalue=""))
    check_size(values=text.count(b"\n") * len(names))
    label, features = selection.positions(names)
    numbers = {i: list(filter(NUMBER.fullmatch, head[i][header:])) for i in features}
    shown = "".join(map("".join, numbers.values()))
    commas = shown.count(",") - shown.count(".") or (separator != "," and bool(re.search(rb",\d", text)))
    mark = decimal or ("," if commas > 0 else ".")

    def parse(**options: object) -> pd.DataFrame:
        options |= {"sep": separator.replace(" ", r"\s+"), "decimal": mark, "skiprows": above}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(io.BytesIO(text), names=range(len(head)), **_CELLS, **options)
        return frame.set_axis(frame.index + above + 1)

    if (frame := parse(dtype={label: object}))[label].hasnans:
        frame = frame.dropna(how="all")
    if len(surplus := frame.iloc[:, len(names) :].dropna(how="all")):
        raise ValueError(f"row {surplus.index[0]} has more cells than the first, which has {len(names)}")
    if header and _is_data(list(filter(None, names)), names[label] in frame[label].values, selection.label):
        raise ValueError(f"row {above} is no header; use `header=False` and a position, or the label's name")
    titles = [f"column {i + 1} ({repr(n) if header else 'position ' + n})" for i, n in enumerate(names)]
    settled = {i for i, dtype in enumerate(frame.dtypes) if decimal or dtype.kind == "i"}
    _check_grouping({i: numbers[i] for i in features if i not in settled}, parse, titles, separator + mark)
    # Padding makes columns with neither a name nor a value, and R and pandas give none to the rows' names.
    idle = {i for i in features if not (names[i] if header else any(head[i])) and frame[i].isna().all()}
    idle |= {0} if not names[0] and frame[0].dtype == "str" and frame[0].is_unique else set()
    features, frame = [i for i in features if i not in idle], frame.rename(columns=dict(enumerate(titles)))
    return frame.iloc[:, features], [names[i] for i in features], frame.iloc[:, label], mark


def _text(path: Path, label: str) -> bytes:
    """As UTF-8. A workbook's sheet becomes text too, so that it is judged like any other table."""
    check_size(size=path.stat().st_size)
    if format_of(path) in WORKBOOKS:
        book = pd.read_excel(path, None, engine="calamine", header=None, dtype=object, na_filter=False)
        sheet = max(book.values(), key=lambda cells: label in cells.head(100).to_numpy())  # or else the first
        return sheet.replace(r"[\s;]", " ", regex=True).to_csv(header=False, index=False).encode()
    with fsspec.filesystem("file").open(path, compression="infer") as stream:
        check_size(size=len(content := stream.read(MAX_BYTES + 1)))
    # UTF-16 shows by its byte-order mark. With it, these are the encodings that spreadsheets write.
    return str(UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup).encode()


def _first_rows(text: bytes, label: str, header: bool) -> tuple[bytes, str, int, list[list[str]]]:
    """The text, its separator, the number of lines above the data, and the first cells below any title."""
    lines = [line.strip("\n ") for line in islice(io.TextIOWrapper(io.BytesIO(text), "utf-8"), 200)]
    if not (filled := [line for line in lines if re.search(r"\w", line)]):
        raise ValueError("it is empty")
    named, cell = header and not POSITION.fullmatch(label), rf'[ "]*{re.escape(label.strip())}[ "]*'
    heading = re.compile(rf"([,;\t|]){cell}(?:$|\1)|^#?{cell}([,;\t|])", re.I)  # it shows the separator
    shown = (found[1] or found[2] for found in map(heading.search, filled) if found)
    if re.fullmatch(r"[-+.\d]+( +\d+:[-+.\deE]+)+( #.*)?", typical := filled[len(filled) * 2 // 3]):
        raise ValueError(LIBSVM)
    separator = next(shown, " ") if named else _SNIFFER.sniff(typical + " ", "\t;,| ").delimiter

    def split(*some: str) -> list[list[str]]:
        bare = (line.expandtabs(1).strip() if separator == " " else line for line in some)
        rows = csv.reader(bare, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]

    for below, (line, following) in enumerate(pairwise(lines[:101]), start=1):
        first, usual = split(line.removeprefix("#"))[0], split(typical)[0]  # NumPy's header is a remark
        wordy = not any(map(NUMBER.fullmatch, first))
        remark = line.startswith("#" if wordy else "# ") and (not header or following.startswith("# "))
        is_row = 2 * len(first) > len(usual) or (len(first) > 1 and all(map(NUMBER.fullmatch, first[:-1])))
        fits = label.strip().casefold() in map(str.casefold, first) if named else is_row
        is_title = remark or (wordy and sum(map(bool, first)) < 2)
        sample = lines[below : below + 10 + 10**4 // len(first)] if fits and not is_title else []
        if rows := list(filter(any, split(*sample))):
            above = below - (not header)  # pandas skips them as lines only if they hold no quotation marks
            text = text.replace(b'"', b"", "".join(lines[:above]).count('"'))
            return text, separator, above, [first, *rows]
    lack = f"no header names a column {label!r} above rows (for none, set `header=False`)"
    raise ValueError(f"{lack if named else 'it is no table of two columns'}; it begins {filled[0][:120]!r}")


def _names(top: list[list[str]], header: bool) -> list[str]:
    """Of the columns up to the last that is not padding. Without a header, they are the positions."""
    first, *rows = top
    width = max(i for row in ([first] if header else top) for i, cell in enumerate(row[: len(first)]) if cell)
    # R leaves out the cell above the rows' names, and pandas renames an index that it has read back.
    has_row_names = len({row[0] for row in rows if len(row) == len(first) + 1 and row[-1]}) == len(rows)
    names = [""] * has_row_names + [re.sub(r"^Unnamed: \d+$", "", name) for name in first[: width + 1]]
    return names if header else [str(position) for position in range(width + 1)]


def _is_data(names: list[str], label_is_a_class: bool, label: str) -> bool:
    """It takes two signs, since wavelengths make numbers names. So does pandas, with 0, 1, 2."""
    numeric = 2 * sum(bool(NUMBER.fullmatch(name)) or name in MISSING for name in names) >= len(names)
    counted = all(str(i) == name for i, name in enumerate(names[: max(3, len(names) - 1)])) and len(names) > 2
    return numeric + label_is_a_class + bool(POSITION.fullmatch(label)) > 1 and not counted


def _check_grouping(numbers: dict[int, list[str]], parse: Callable, titles: list[str], dialect: str) -> None:
    """A mark that is always followed by three digits may group thousands instead.

    47 beside 1,400 is suspect, since what writes 1,400 for 1.4 would write 47,000. A whole column like that
    is trusted where the separator implies the mark, or where another column shows it.
    """
    if not (doubtful := {i for i, cells in numbers.items() if all(map(_WHOLE_OR_GROUPED.fullmatch, cells))}):
        return
    shown = any(dialect[1] in "".join(numbers[i]) for i in numbers.keys() - doubtful)
    for i, column in parse(usecols=doubtful, dtype=str, nrows=10**6 // len(doubtful)).items():
        cells = column.dropna().str.strip()
        marked = cells[cells.str.contains("[.,]")]
        # Between commas, 1.234 beside 5 is just the shortest way to write them.
        mixed = len(marked) < len(cells) and (dialect != ",." or marked.str.endswith("0").any())
        trusted = (shown or dialect in (",.", ";,")) and not mixed
        if len(marked) and not trusted and all(map(_WHOLE_OR_GROUPED.fullmatch, cells)):
            place = f"row {marked.index[0]}, {titles[i]} holds {marked.iloc[0]!r}"
            raise ValueError(f"{place}, whose mark may group thousands; set `decimal` to '.' or ','")
