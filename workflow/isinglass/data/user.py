"""A user's own labelled patterns, from a table, a workbook or a file of arrays."""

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
        if not (chosen or is_matrix) and numbers.shape[1] > 1:
            real = [i for i, name in enumerate(names) if not numbers_the_rows(name, numbers.iloc[:, i])]
            numbers, names = numbers.iloc[:, real], [names[i] for i in real]
        if numbers.empty:
            raise ValueError(f"there are no features beside the labels in {labels.name}")
        inputs = numbers.to_numpy(np.float32 if (numbers.dtypes == np.float32).all() else np.float64)
        gaps = np.c_[missing_labels(labels), ~np.isfinite(inputs)]
        kept = ~gaps.any(axis=1)
        if not kept.any() or (missing == "refuse" and not kept.all()):
            worst = gaps.sum(axis=0).argmax()
            place = f"row {labels.index[gaps[:, worst].argmax()]}, {[labels.name, *numbers][worst]}"
            advice = '`missing="drop"` drops such rows' if kept.any() else "`ignore` it: no row is complete"
            raise ValueError(f"{place} is empty, missing or infinite; {advice}")
        inputs = np.require(inputs if kept.all() else inputs[kept], requirements="W")
        return Dataset(inputs, tidy_labels(labels[kept], inputs), names, len(kept) - len(inputs))
