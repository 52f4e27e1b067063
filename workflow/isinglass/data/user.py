"""A user's own labelled patterns, from a table, a workbook or a file of arrays."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from isinglass.data.arrays import open_arrays, select_arrays
from isinglass.data.columns import Selection, blaming
from isinglass.data.features import as_numbers
from isinglass.data.formats import TABLES, WORKBOOKS, format_of
from isinglass.data.identifiers import numbers_the_rows
from isinglass.data.labels import missing_labels, tidy_labels
from isinglass.data.scaling import standardiser
from isinglass.data.tables import read_table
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
        warnings.warn(f"{path}: dropped {dropped:,} incomplete rows, kept {len(labels):,}", stacklevel=2)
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
    chosen, ignored = ([str(name) for name in np.atleast_1d(given)] for given in (features, ignore))
    selection = Selection(str(label), chosen, ignored)
    with blaming(path):
        if format_of(path) in TABLES + WORKBOOKS:
            cells = read_table(path, selection, decimal, header)
        else:
            with open_arrays(path) as arrays:
                cells = select_arrays(arrays, selection)
        numbers = as_numbers(cells.features, cells.decimal, ungroup=decimal is not None)
        inputs = numbers.to_numpy(np.float32 if (numbers.dtypes == np.float32).all() else float, copy=True)
        names, titles = cells.names, list(numbers)
        if not (chosen or cells.is_matrix or len(names) == 1):
            kept = [i for i, name in enumerate(names) if not numbers_the_rows(inputs[:, i], name, titles[i])]
            if len(kept) < len(names):
                inputs, names, titles = inputs[:, kept], [names[i] for i in kept], [titles[i] for i in kept]
        if not names:
            raise ValueError(f"there are no features beside the labels in {cells.labels.name}")
        dropped, labels = _incomplete_rows(inputs, titles, cells.labels, missing), cells.labels
        if dropped.any():
            inputs, labels = inputs[~dropped], labels[~dropped]
        return Dataset(inputs, tidy_labels(labels, inputs), names, int(dropped.sum()))


def _incomplete_rows(
    inputs: NDArray, titles: list[str], labels: pd.Series, missing: str
) -> NDArray[np.bool_]:
    """Unless they may be dropped, they are refused by the first gap of the column that has the most."""
    gaps = np.c_[missing_labels(labels), ~np.isfinite(inputs)]
    incomplete = gaps.any(axis=1)
    if incomplete.all() or (missing == "refuse" and incomplete.any()):
        worst = gaps.sum(axis=0).argmax()
        row, title = labels.index[gaps[:, worst].argmax()], [labels.name, *titles][worst]
        advice = "`ignore` it: no row is whole" if incomplete.all() else '`missing="drop"` drops such rows'
        raise ValueError(f"row {row}, {title} is empty, missing or infinite; {advice}")
    return incomplete
