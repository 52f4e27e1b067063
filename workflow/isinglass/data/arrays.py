"""Files of named arrays: one holds the labels, and either one holds the patterns or each a feature."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from isinglass.data.columns import Cells, Selection, check_size, check_unpacked_size

_MATLAB_WIDTHS = {"double": 8, "int64": 8, "single": 4, "int32": 4, "int16": 2}


@contextmanager
def open_arrays(path: Path) -> Iterator[Mapping[str, Any]]:
    """The arrays by their names, such as `train/x`. Those of NPZ and HDF5 are read only when used."""
    with path.open("rb") as stream:  # a file object, so that HDF5 takes no lock
        if path.suffix.lower() == ".npz":
            check_unpacked_size(path)
            yield np.lib.npyio.NpzFile(stream, allow_pickle=False)
        elif path.suffix.lower() == ".arff":
            check_size(size=path.stat().st_size)
            records, about = scipy.io.arff.loadarff(path)
            yield {name: records[name] for name in about}
        elif path.suffix.lower() == ".mat":
            from pymatreader import read_mat  # it would slow down the other formats

            check_size(size=_matlab_bytes(stream))
            yield dict(_arrays_in(read_mat(path)))
        else:
            with h5py.File(stream, "r") as file:
                yield dict(_arrays_in(file))


def _matlab_bytes(stream: IO[bytes]) -> int:
    """From the headers, since all of the file is read at once. Version 7.3 is HDF5."""
    if scipy.io.matlab.matfile_version(stream)[0] == 2:
        with h5py.File(stream, "r") as file:
            return sum(array.nbytes for _, array in _arrays_in(file))
    try:
        listed = scipy.io.whosmat(stream)
    except TypeError:  # it cannot list a file with an object in it, such as a string or a date
        return stream.seek(0, os.SEEK_END)
    return sum(
        math.prod(shape) * _MATLAB_WIDTHS.get(kind, 1) for _, shape, kind in listed if kind != "sparse"
    )


def _arrays_in(group: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in group.items():
        if isinstance(value, Mapping):
            yield from _arrays_in(value, f"{prefix}{name}/")
        elif getattr(value, "ndim", 0) or (isinstance(value, list) and value):  # MATLAB's cells are lists
            yield prefix + name, np.array(value, object) if isinstance(value, list) else value


def read_array(arrays: Mapping[str, Any], name: str) -> NDArray:
    try:
        array = arrays[name]
    except ValueError as error:
        raise ValueError(f"{name!r} cannot be read ({error}); store numbers or astype(str)") from None
    check_size(size=np.prod(array.shape, dtype=object) * array.dtype.itemsize)
    if (values := array.toarray() if hasattr(array, "toarray") else array[...]).dtype.kind not in "biufUSO":
        raise ValueError(f"the array {name!r} holds {values.dtype}, which is neither real numbers nor words")
    encoded = values.size and isinstance(values.flat[0], bytes)
    native = values.astype(values.dtype.newbyteorder("="), copy=False)  # Fortran's files may be big-endian
    return np.strings.decode(values.astype(bytes), "utf-8") if encoded else native


def select_arrays(arrays: Mapping[str, Any], selection: Selection) -> Cells:
    if len(arrays) == 1 and selection.label not in arrays:  # a table without a header
        arrays = {str(i): column for i, column in enumerate(np.atleast_2d(read_array(arrays, *arrays).T))}
    label, positions = selection.positions(names := list(arrays))
    labels = _labels(names[label], read_array(arrays, names[label]))
    rows = pd.RangeIndex(1, len(labels) + 1)
    blocks = [pd.DataFrame(index=rows)]
    for name in (names[position] for position in positions):
        values = read_array(arrays, name)
        if len(positions) > 1 and not selection.features and values.size != len(rows):
            raise ValueError(f"the patterns could be in any of {names}; name their array with `features`")
        if len(rows) not in values.shape[:1] + values.shape[-1:]:
            raise ValueError(f"there are {len(rows)} labels, but {name!r} has the shape {values.shape}")
        check_size(values=values.size + sum(block.size for block in blocks))
        values = np.moveaxis(values, 0 if len(values) == len(rows) else -1, 0)  # last, as is usual in MATLAB
        columns = [name + f"[{i}]" * (values.size > len(rows)) for i in range(values.size // len(rows))]
        blocks.append(pd.DataFrame(values.reshape(len(rows), -1), rows, columns, copy=False))
    features, titled = pd.concat(blocks, axis=1), pd.Series(labels, rows, name=f"array {names[label]}")
    return Cells(
        features.add_prefix("array "), list(features), titled, is_matrix=features.shape[1] > len(positions)
    )


def _labels(name: str, values: NDArray) -> NDArray:
    """One-hot labels, in rows or in columns, become the numbers of their classes."""
    if values.ndim and values.size == max(values.shape) > 0:
        return values.reshape(-1)
    for axis in (1, 0) if values.ndim == 2 and np.isin(values, (-1, 0, 1)).all() else ():
        if np.all(np.sum(values == 1, axis) == 1):
            return values.argmax(axis)
    raise ValueError(f"{name!r}, shaped {values.shape}, is neither one label for each pattern nor one-hot")
