"""A user's own labelled patterns, from a table, a workbook or a file of arrays."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.data.arrays import open_arrays, select_arrays
from isinglass.data.columns import Selection, blaming
from isinglass.data.features import as_numbers, numbers_the_rows
from isinglass.data.formats import TABLES, WORKBOOKS, format_of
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
    selection, mark, is_matrix = Selection(str(label), chosen, ignored), ".", False
    with blaming(path):
        if format_of(path) in TABLES + WORKBOOKS:
            cells, names, labels, mark = read_table(path, selection, decimal, header)
        else:
            with open_arrays(path) as arrays:
                cells, names, labels, is_matrix = select_arrays(arrays, selection)
        numbers = as_numbers(cells, mark, ungroup=decimal is not None)
        inputs = numbers.to_numpy(np.float32 if (numbers.dtypes == np.float32).all() else float, copy=True)
        titles, asked = list(numbers), chosen or is_matrix or len(names) == 1
        real = [i for i, n in enumerate(names) if asked or not numbers_the_rows(inputs[:, i], n, titles[i])]
        if not real:
            raise ValueError(f"there are no features beside the labels in {labels.name}")
        inputs = inputs if len(real) == len(names) else inputs[:, real]
        gaps = np.c_[missing_labels(labels), ~np.isfinite(inputs)]
        if (dropped := gaps.any(axis=1)).all() or (missing == "refuse" and dropped.any()):
            title = titles[real[worst - 1]] if (worst := gaps.sum(axis=0).argmax()) else labels.name
            row = labels.index[gaps[:, worst].argmax()]
            advice = "`ignore` it: no row is whole" if dropped.all() else '`missing="drop"` drops such rows'
            raise ValueError(f"row {row}, {title} is empty, missing or infinite; {advice}")
        inputs, labels = (inputs[~dropped], labels[~dropped]) if dropped.any() else (inputs, labels)
        return Dataset(inputs, tidy_labels(labels, inputs), [names[i] for i in real], int(dropped.sum()))
