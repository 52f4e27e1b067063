"""A user's own labelled patterns, from a table, a workbook or a file of arrays."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.data.arrays import open_arrays, select_arrays
from isinglass.data.columns import Selection, Sheet, blaming
from isinglass.data.features import as_numbers, numbers_the_rows
from isinglass.data.formats import format_of
from isinglass.data.labels import missing_labels, tidy_labels
from isinglass.data.scaling import standardiser
from isinglass.data.tables import parse_table, read_text, read_workbook
from isinglass.store.files import PathLike

Columns = str | int | Sequence[str | int]


class Dataset(NamedTuple):
    inputs: NDArray[np.floating]
    labels: NDArray
    feature_names: list[str]
    dropped: int  # incomplete rows


def load_dataset(
    path: PathLike,
    label: str | int,
    *,
    features: Columns = (),
    ignore: Columns = (),
    decimal: str | None = None,
    header: bool = True,
    missing: Literal["refuse", "drop"] = "refuse",
    scale: bool = False,
) -> tuple[NDArray[np.floating], NDArray]:
    """Read P patterns of N features and their labels, as arrays of the shapes (P, N) and (P,).

    `label` is the column or array of labels: a name, or a position as Python counts. The features are those
    in `features`, or else all the others apart from those in `ignore` and a column of row numbers.
    `decimal` is a table's decimal mark, "." or ",", and is needed only where the file leaves it open.
    `header=False` reads a table without names, `missing="drop"` drops incomplete rows and says how many,
    and `scale` gives each feature the mean 0 and the standard deviation 1.
    A file that cannot be read without guessing raises a ValueError that says where and why.
    """
    inputs, labels, _, dropped = read_dataset(
        path, label, features=features, ignore=ignore, decimal=decimal, header=header, missing=missing
    )
    if dropped:
        warnings.warn(
            f"{path}: dropped {dropped:,} of {dropped + len(labels):,} rows as incomplete", stacklevel=2
        )
    return (standardiser(inputs)(inputs) if scale else inputs), labels


def read_dataset(
    path: PathLike,
    label: str | int,
    *,
    features: Columns = (),
    ignore: Columns = (),
    decimal: str | None = None,
    header: bool = True,
    missing: str = "refuse",
) -> Dataset:
    """What `load_dataset` reads, with the features' names and the number of dropped rows."""
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}')
    if missing not in ("refuse", "drop"):
        raise ValueError(f'missing must be "refuse" or "drop", not {missing!r}')
    selection = Selection(
        str(label), *([str(name) for name in np.atleast_1d(given)] for given in (features, ignore))
    )
    with blaming(path):
        if (kind := format_of(path)) in ("table", "workbook"):
            sheet = parse_table(
                (read_text if kind == "table" else read_workbook)(path), selection, decimal, header
            )
        else:
            with open_arrays(path, kind) as arrays:
                sheet = select_arrays(arrays, selection)
        return _judge(sheet, chosen=bool(selection.features), drop=missing == "drop")


def _judge(sheet: Sheet, chosen: bool, drop: bool) -> Dataset:
    numbers = [
        (column, values)
        for column, values in zip(sheet.features, as_numbers(sheet), strict=True)
        if chosen or values.ndim > 1 or len(sheet.features) == 1 or not numbers_the_rows(column, values)
    ]
    if not numbers:
        raise ValueError(f"there are no features beside the labels in {sheet.label.title}")
    gaps = [(sheet.label, missing_labels(sheet.label.values))]
    gaps += [
        (column, ~np.isfinite(values).reshape(len(values), -1).all(axis=1)) for column, values in numbers
    ]
    kept = ~np.any([rows for _, rows in gaps], axis=0)
    if not kept.any() or not (drop or kept.all()):
        column, rows = max(gaps, key=lambda gap: gap[1].sum())
        raise ValueError(
            f"row {sheet.rows[rows.argmax()]}, {column.title} is empty, missing or infinite; "
            + (
                'set `missing` to "drop" to drop such rows'
                if kept.any()
                else "leave the column out with `ignore`"
            )
        )
    blocks = [
        values.reshape(len(kept), -1)
        if values.dtype.kind == "f"
        else values.reshape(len(kept), -1).astype(float)
        for _, values in numbers
    ]
    inputs = blocks[0] if len(blocks) == 1 else np.vstack([block.T for block in blocks]).T
    inputs = np.require(inputs if kept.all() else inputs[kept], requirements=["C", "W"])
    names = [c.name + f"[{i}]" * (v.ndim > 1) for c, v in numbers for i in range(v.size // len(v))]
    return Dataset(inputs, tidy_labels(sheet, kept, inputs), names, len(kept) - len(inputs))
