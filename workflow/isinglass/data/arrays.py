"""NPZ and HDF5 files: one array of labels, and either one array of patterns or one array per feature."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from isinglass.data.columns import Selection, check_size


def read_npz(path: Path, selection: Selection) -> tuple[NDArray[np.float64], NDArray]:
    try:
        with zipfile.ZipFile(path) as archive:
            # No value takes more than eight bytes, so this refuses a huge file before it is unpacked.
            check_size(sum(member.file_size for member in archive.infolist()) // 8)
        with np.load(path, allow_pickle=False) as arrays:
            return _select(arrays, selection)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"it is damaged or not an NPZ file ({error})") from None


def read_hdf5(path: Path, selection: Selection) -> tuple[NDArray[np.float64], NDArray]:
    arrays = {}

    def collect(name: str, entry: Any) -> None:
        if isinstance(entry, h5py.Dataset) and entry.ndim:
            arrays[name] = entry

    with path.open("rb") as stream:  # a file object, so that HDF5 takes no lock
        try:
            with h5py.File(stream, "r") as file:
                file.visititems(collect)
                return _select(arrays, selection)
        except OSError as error:
            raise ValueError(f"it is damaged or not an HDF5 file ({error})") from None


def _select(arrays: Mapping[str, Any], selection: Selection) -> tuple[NDArray[np.float64], NDArray]:
    names = list(arrays)
    label, positions = selection.positions(names)
    labels = _labels(names[label], _open(arrays, names[label]))
    features = {names[position]: _open(arrays, names[position]) for position in positions}
    check_size(sum(array.size for array in features.values()))
    if len(features) > 1 and not selection.features and any(array.ndim != 1 for array in features.values()):
        raise ValueError(
            f"the patterns could be in any of {list(features)}; name their array with `features`"
        )
    blocks = []
    for name, array in features.items():
        block = _numbers(name, array, len(labels))
        if array.ndim > 1 or not selection.is_row_number(name, block[:, 0]):
            blocks.append(block)
    return (blocks[0] if len(blocks) == 1 else np.hstack([np.empty((len(labels), 0)), *blocks])), labels


def _open(arrays: Mapping[str, Any], name: str) -> Any:
    try:
        return arrays[name]
    except ValueError as error:
        raise ValueError(
            f"the array {name!r} cannot be read ({error}); "
            "store numbers or text, such as labels.astype(str), since Python objects can run code when read"
        ) from None


def _labels(name: str, array: Any) -> NDArray:
    if array.shape[1:] not in ((), (1,)) or not array.shape or not array.size:
        raise ValueError(
            f"the labels {name!r} have the shape {array.shape}; expected one label for each pattern"
        )
    check_size(array.size)
    labels = np.asarray(array).reshape(-1)
    if labels.dtype.kind in "SO":
        return np.strings.decode(labels.astype(bytes), "utf-8")
    if labels.dtype.kind not in "biufU":
        raise ValueError(f"the labels {name!r} are neither numbers nor words, but {labels.dtype}")
    return labels


def _numbers(name: str, array: Any, patterns: int) -> NDArray[np.float64]:
    """One row for each pattern; images are flattened."""
    if array.dtype.kind not in "biuf":
        raise ValueError(
            f"the array {name!r} holds {array.dtype}, not real numbers; leave it out with `ignore`"
        )
    if array.shape[:1] != (patterns,):
        raise ValueError(f"there are {patterns} labels, but the array {name!r} has the shape {array.shape}")
    values = np.asarray(array).reshape(patterns, -1)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(f"row {row + 1}, column {column + 1} of the array {name!r} is {values[row, column]}")
    return values if values.dtype.kind == "f" else values.astype(np.float64)
