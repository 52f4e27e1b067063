"""Results as plain HDF5: a frozen dataclass is a group, and each of its fields a described data set.

HDF5 gets a Python file object instead of a path. It then takes no locks, which cluster file systems
often lack and which a notebook holding the file open would otherwise own.

HDF5's checksums leave out text, scalars and indices, where damage can change values or crash the reader.
So a CRC-32 of the whole file follows HDF5's last byte. Other programs ignore it, or drop it if they write.
"""

from __future__ import annotations

import dataclasses
import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np

from isinglass.store.files import PathLike, atomic_write
from isinglass.store.identity import Identity
from isinglass.store.kinds import HOMES, class_of, current_name
from isinglass.store.provenance import provenance

FORMAT_VERSION = 2
_CHUNK_BYTES = 1 << 20
_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_SUPERBLOCK_BYTES = 48  # it has its own checksum, and changes while a notebook has the file open for writing
_END_ADDRESS = slice(28, 36)  # within the superblock
_SEAL_BYTES = 4


class ResultFileError(ValueError):
    """A file is damaged, not ours, or in a newer format."""


def save(path: PathLike, result: Any, parameters: Mapping[str, Any] | None = None) -> None:
    """Write any result as HDF5, for `load` to open again. `parameters` are JSON values to be kept with it."""
    if type(result).__name__ not in HOMES:
        raise ValueError(
            f"save(path, result) takes a result, not a {type(result).__name__}; NumPy saves arrays"
        )
    write_result(path, result, Identity(parameters or {}))


def write_result(path: PathLike, result: Any, identity: Identity) -> None:
    """Write a result with all that decided its values."""
    with atomic_write(path) as stream:
        with h5py.File(stream, "w", libver=("v108", "v110"), track_order=True) as file:
            file.attrs.update(format="isinglass", format_version=FORMAT_VERSION, identity=identity.digest)
            file.attrs.update({name: json.dumps(part) for name, part in identity.parts.items()})
            if "seed" in identity.parameters:
                file.attrs["seed"] = identity.parameters["seed"]
            file.attrs.update(provenance())
            _write_result(file, result)
        stream.write(_seal(stream, end=stream.seek(0, os.SEEK_END)))


def load(path: PathLike) -> Any:
    """Open any result file as the type that produced it."""
    with open_result(path) as file:
        return _read(file)


def load_digest(path: PathLike) -> str | None:
    """The stored identity's hash, which format 1 lacks. Planning asks this of every file, so it reads no data."""
    with open_result(path, whole=False) as file:
        return file.attrs.get("identity")


def load_identity(path: PathLike) -> Identity:
    """What a result was made from. Format 1 knows only its parameters."""
    with open_result(path, whole=False) as file:
        return Identity(**{name: json.loads(file.attrs.get(name, "{}")) for name in Identity({}).parts})


@contextmanager
def open_result(path: PathLike, whole: bool = True) -> Iterator[h5py.File]:
    """Open a result for reading. Whatever is wrong with the file becomes a ResultFileError naming it."""
    with Path(path).open("rb") as stream:
        superblock = stream.read(_SUPERBLOCK_BYTES)
        if not superblock.startswith(_SIGNATURE):
            raise ResultFileError(f"{path} is not an Isinglass result: it is not an HDF5 file")
        end = int.from_bytes(superblock[_END_ADDRESS], "little")
        sealed = stream.seek(0, os.SEEK_END) == end + _SEAL_BYTES
        if whole and sealed and _seal(stream, end) != stream.read():
            raise ResultFileError(f"{path} is damaged: its checksum does not match")
        try:
            with h5py.File(stream, "r") as file:
                if "format" not in file.attrs or str(file.attrs["format"]) != "isinglass":
                    raise ResultFileError(f"{path} is an HDF5 file, but not an Isinglass result")
                if (version := file.attrs["format_version"]) > FORMAT_VERSION:
                    raise ResultFileError(
                        f"{path} has the newer format {version}, and this Isinglass reads up to format "
                        f"{FORMAT_VERSION}; upgrade Isinglass"
                    )
                yield file
        except ResultFileError:
            raise
        except (OSError, KeyError, ValueError, TypeError, RuntimeError, AttributeError) as error:
            raise ResultFileError(f"{path} is damaged: {error}") from error


def _seal(stream: IO[bytes], end: int) -> bytes:
    """The checksum of all between the superblock and `end`, which is where it leaves the stream."""
    checksum = 0
    for start in range(stream.seek(_SUPERBLOCK_BYTES), end, _CHUNK_BYTES):
        checksum = zlib.crc32(stream.read(min(_CHUNK_BYTES, end - start)), checksum)
    return checksum.to_bytes(_SEAL_BYTES, "little")


def _write_result(group: h5py.Group, result: Any) -> None:
    kind = type(result)
    group.attrs["kind"] = current_name(kind.__name__)
    group.attrs["description"] = str(kind.__doc__).splitlines()[0]
    for field in dataclasses.fields(result):
        _write(group, field.name, getattr(result, field.name), **field.metadata)


def _write(group: h5py.Group, name: str, value: Any, description: str, axes: tuple[str, ...]) -> None:
    if value is None:
        return
    if "/" in name:
        raise ValueError(f"{name!r} cannot name a part of a result: HDF5 would read the / as a path")
    if dataclasses.is_dataclass(value):
        _write_result(group.create_group(name, track_order=True), value)
        return
    if isinstance(value, Mapping):
        entry = group.create_group(name, track_order=True)
        for key, item in value.items():
            _write(entry, key, item, f"{description} ({key})", axes)
    else:
        entry = _write_array(group, name, np.asarray(value))
        if axes[-2:] == ("row", "column") and entry.ndim == len(axes) + 1:  # on a cubic lattice
            axes = (*axes[:-2], "plane", *axes[-2:])
        for dimension, label in zip(entry.dims, axes, strict=False):
            dimension.label = label
    entry.attrs["description"] = description


def _write_array(group: h5py.Group, name: str, array: np.ndarray) -> h5py.Dataset:
    if array.dtype.kind in "UTO":
        return group.create_dataset(name, data=array.astype(object), dtype=h5py.string_dtype())
    if array.ndim == 0 or array.size == 0:
        return group.create_dataset(name, data=array)
    rows = int(np.clip(_CHUNK_BYTES // array[0].nbytes, 1, len(array)))
    # Trained weights and other floats barely shrink, and gzip would dominate the time to read them.
    compression = {} if array.dtype.kind == "f" else {"compression": "gzip", "compression_opts": 1}
    return group.create_dataset(
        name, data=array, chunks=(rows, *array.shape[1:]), fletcher32=True, **compression
    )


def read_values(dataset: h5py.Dataset) -> np.ndarray:
    if h5py.check_string_dtype(dataset.dtype):
        return np.asarray(dataset.asstr()[()], dtype=str)
    return np.asarray(dataset[()])


def _read(entry: h5py.Group | h5py.Dataset) -> Any:
    if isinstance(entry, h5py.Dataset):
        array = read_values(entry)
        return array.item() if array.ndim == 0 else array
    # What a user has added to a file is no part of the result: it is no field, and has no description.
    if "kind" not in entry.attrs:
        return {name: _read(entry[name]) for name in entry if "description" in entry[name].attrs}
    kind = class_of(entry.attrs["kind"])
    fields = [field.name for field in dataclasses.fields(kind)]
    return kind(**{name: _read(entry[name]) for name in fields if name in entry})
