"""A user's own labelled patterns, from CSV, TSV, NPZ or HDF5."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from isinglass.data.arrays import read_hdf5, read_npz
from isinglass.data.columns import Selection, tidy_labels
from isinglass.data.formats import format_of
from isinglass.data.tables import read_table
from isinglass.store.files import PathLike


def load_dataset(
    path: PathLike,
    label: str,
    *,
    features: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    decimal: str | None = None,
) -> tuple[NDArray[np.floating], NDArray]:
    """Read P patterns of N features and their labels, as arrays of the shapes (P, N) and (P,).

    `label` names the column or array of labels, which may be numbers or words. The features are those
    named by `features`, or else all the others apart from those in `ignore` and a column of row numbers.
    `decimal` is a table's decimal mark, "." or ",", and is needed only where the file leaves it open.
    A file that cannot be read without guessing raises a ValueError that says where and why.
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}')
    selection = Selection(str(label), _names(features), _names(ignore))
    try:
        match format_of(path):
            case "table":
                inputs, labels = read_table(path, selection, decimal)
            case "npz":
                inputs, labels = read_npz(path, selection)
            case "hdf5":
                inputs, labels = read_hdf5(path, selection)
        if not inputs.size:
            raise ValueError("it holds no features")
        return np.ascontiguousarray(inputs), tidy_labels(labels)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else [str(name) for name in given]
