"""Results as plain HDF5: a frozen dataclass is a group, and each of its fields a described data set.

HDF5 gets a Python file object instead of a path. It then takes no locks, which cluster file systems
often lack and which a notebook holding the file open would otherwise own.

HDF5's checksums leave out text, scalars and indices, where damage can change values or crash the reader.
So a CRC-32 of the whole file follows HDF5's last byte. Other programs ignore it, or drop it if they write.
"""

import dataclasses
import json
import os
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np

from isinglass import __version__
from isinglass.files import PathLike, atomic_write

FORMAT_VERSION = 1
_LIBRARIES = ("numpy", "scipy", "h5py", "numba", "tensorflow", "keras", "PIL")
_CHUNK_BYTES = 1 << 20
_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_SUPERBLOCK_BYTES = 48  # it has its own checksum, and changes while a notebook has the file open for writing
_END_ADDRESS = slice(28, 36)  # within the superblock
_SEAL_BYTES = 4


class ResultFileError(ValueError):
    """A file is damaged, not ours, or in a newer format."""


def stored(description: str, *axes: str, **options: Any) -> Any:
    """Declare a result's field with its description and the names of its axes.

    A field holds an array, a number, a string, None, another result, or a dict of these with text keys.
    `options` go to `dataclasses.field`.
    """
    return dataclasses.field(metadata={"description": description, "axes": axes}, **options)


def save(path: PathLike, result: Any, parameters: Mapping[str, Any]) -> None:
    """Write a result with the parameters (JSON values, `seed` among them) that produced it."""
    with atomic_write(path) as stream:
        with h5py.File(stream, "w", libver=("v108", "v110"), track_order=True) as file:
            file.attrs["format"] = "isinglass"
            file.attrs["format_version"] = FORMAT_VERSION
            file.attrs["parameters"] = json.dumps(dict(parameters), sort_keys=True)
            if "seed" in parameters:
                file.attrs["seed"] = parameters["seed"]
            file.attrs["isinglass_version"] = __version__
            file.attrs["commit"] = _commit()
            file.attrs["libraries"] = json.dumps(_library_versions())
            _write_result(file, result)
        stream.write(_seal(stream, end=stream.seek(0, os.SEEK_END)))


def load(path: PathLike) -> Any:
    """Open any result file as the type that produced it."""
    with open_result(path) as file:
        return _read(file)


def load_parameters(path: PathLike) -> dict[str, Any]:
    with open_result(path) as file:
        return json.loads(file.attrs["parameters"])


@contextmanager
def open_result(path: PathLike) -> Iterator[h5py.File]:
    """Open a result for reading. Whatever is wrong with the file becomes a ResultFileError naming it."""
    with Path(path).open("rb") as stream:
        superblock = stream.read(_SUPERBLOCK_BYTES)
        if not superblock.startswith(_SIGNATURE):
            raise ResultFileError(f"{path} is not an Isinglass result: it is not an HDF5 file")
        end = int.from_bytes(superblock[_END_ADDRESS], "little")
        if stream.seek(0, os.SEEK_END) == end + _SEAL_BYTES and _seal(stream, end) != stream.read():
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
        except (OSError, KeyError, ValueError, TypeError, RuntimeError, ImportError, AttributeError) as error:
            raise ResultFileError(f"{path} is damaged: {error}") from error


def _seal(stream: IO[bytes], end: int) -> bytes:
    """The checksum of all between the superblock and `end`, which is where it leaves the stream."""
    checksum = 0
    for start in range(stream.seek(_SUPERBLOCK_BYTES), end, _CHUNK_BYTES):
        checksum = zlib.crc32(stream.read(min(_CHUNK_BYTES, end - start)), checksum)
    return checksum.to_bytes(_SEAL_BYTES, "little")


def _write_result(group: h5py.Group, result: Any) -> None:
    kind = type(result)
    group.attrs["kind"] = f"{kind.__module__.removeprefix('isinglass.')}.{kind.__name__}"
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
    contents = {name: _read(entry[name]) for name in entry}
    return _result_type(entry.attrs["kind"])(**contents) if "kind" in entry.attrs else contents


def _result_type(kind: str) -> Any:
    module, _, name = kind.rpartition(".")
    result_type = getattr(import_module(f"isinglass.{module}"), name)
    if not dataclasses.is_dataclass(result_type):
        raise TypeError(f"{kind} is not a kind of result")
    return result_type


def _library_versions() -> dict[str, str]:
    used = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    return {"python": sys.version.split()[0], "hdf5": h5py.version.hdf5_version, **used}


@cache
def _commit() -> str:
    """The commit of a checkout, or the one that pip recorded for an install from git."""
    package = Path(__file__).parent
    for record in package.parent.glob("isinglass-*.dist-info/direct_url.json"):
        if commit := re.search(r'"commit_id":\s*"(\w+)"', record.read_text()):
            return commit[1]
    # A study's own repository may enclose an installed package, so only the checkout's root is asked.
    if (package.parents[1] / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            describe = [
                "git",
                "--no-optional-locks",
                "describe",
                "--always",
                "--dirty",
                "--abbrev=40",
                "--exclude=*",
            ]
            return subprocess.check_output(
                describe, cwd=package, text=True, stderr=subprocess.DEVNULL
            ).strip()
    return "unknown"
