"""Files of named arrays: one holds the labels, and either one holds the patterns or each a feature."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from isinglass.data.columns import Column, Selection, Sheet, check_size


@contextmanager
def open_arrays(path: Path, kind: str) -> Iterator[Mapping[str, Any]]:
    """The arrays by their names, such as `train/x`. Those of NPZ and HDF5 are read only when used."""
    with path.open("rb") as stream:  # a file object, so that HDF5 takes no lock
        if kind == "npz":
            # No value takes more than eight bytes, so this refuses a huge file before it is unpacked.
            check_size(sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) // 8)
            yield np.lib.npyio.NpzFile(stream, allow_pickle=False)
        elif kind == "hdf5":
            with h5py.File(stream, "r") as file:
                names: list[str] = []
                file.visit(names.append)
                yield {name: file[name] for name in names if getattr(file[name], "ndim", 0)}
        elif kind == "matlab":
            from pymatreader import read_mat  # SciPy would slow down the other formats

            yield dict(_variables(read_mat(path)))
        else:
            from scipy.io.arff import loadarff

            yield {name: records[name] for records, about in [loadarff(path)] for name in about.names()}


def _variables(struct: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}/")
        elif hasattr(value, "toarray"):
            check_size(np.prod(value.shape))
            yield prefix + name, value.toarray()
        elif isinstance(value, list | np.ndarray) and not name.startswith("__"):
            yield prefix + name, np.array(value, object) if isinstance(value, list) else value


def read_array(arrays: Mapping[str, Any], name: str) -> NDArray:
    try:
        array = arrays[name]
    except ValueError as error:
        raise ValueError(
            f"the array {name!r} cannot be read ({error}); "
            "store numbers or text, such as labels.astype(str), since pickled objects can run code when read"
        ) from None
    check_size(array.size)
    values = np.asarray(array)
    if values.dtype.kind not in "biufUSO":
        raise ValueError(f"the array {name!r} holds {values.dtype}, which is neither real numbers nor words")
    text = values.dtype.kind in "SO" and values.size and isinstance(values.flat[0], bytes)
    return np.strings.decode(values.astype(bytes), "utf-8") if text else values


def select_arrays(arrays: Mapping[str, Any], selection: Selection) -> Sheet:
    names = list(arrays)
    label, positions = selection.positions(names)
    labels = _labels(names[label], read_array(arrays, names[label]))
    features: list[Column] = []
    for name in (names[position] for position in positions):
        values = read_array(arrays, name)
        check_size(values.size + sum(column.values.size for column in features))
        if len(positions) > 1 and not selection.features and values.size != len(labels):
            raise ValueError(
                f"the patterns could be in any of {[names[i] for i in positions]}; name their array with `features`"
            )
        if len(labels) not in values.shape[:1] + values.shape[-1:]:
            raise ValueError(
                f"there are {len(labels)} labels, but the array {name!r} has the shape {values.shape}"
            )
        values = values if len(values) == len(labels) else np.moveaxis(values, -1, 0)  # as is usual in MATLAB
        shape = (len(labels),) if values.size == len(labels) else (len(labels), -1)
        features.append(Column(name, f"the array {name!r}", values.reshape(shape)))
    return Sheet(
        np.arange(len(labels)) + 1, Column(names[label], f"the array {names[label]!r}", labels), features
    )


def _labels(name: str, values: NDArray) -> NDArray:
    """One-hot labels become the numbers of their classes."""
    if values.ndim and values.size == max(values.shape) > 0:
        return values.reshape(-1)
    hot = values == 1
    for axis in (1, 0) if values.ndim == 2 and np.isin(values, (-1, 0, 1)).all() else ():
        if np.all(hot.sum(axis) == 1):
            return hot.argmax(axis)
    raise ValueError(
        f"the labels {name!r} have the shape {values.shape}; expected one label for each pattern, or one-hot rows"
    )
