"""How large a user's data is, from a glance at the file, so that a job asks for enough memory and time."""

import math
import re
import zipfile
import zlib
from functools import cache
from pathlib import Path

import h5py
import numpy as np

from isinglass.dos.data.formats import format_of

_GLANCE_BYTES = 1 << 20


@cache
def guess_shape(path: Path) -> tuple[float, float]:
    """Roughly (patterns, features). A damaged file counts as tiny: the job that reads it names the fault."""
    reader = {"table": _table_shapes, "npz": _npz_shapes, "hdf5": _hdf5_shapes}[format_of(path)]
    try:
        shapes = [shape for shape in reader(path) if shape]
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        shapes = []
    patterns = max([1, *max(shapes, key=math.prod, default=())[:1]])
    return patterns, max(1, sum(map(math.prod, shapes)) / patterns)


def _table_shapes(path: Path) -> list[tuple[float, ...]]:
    with path.open("rb") as stream:
        head = stream.read(_GLANCE_BYTES)
    rows = max(1, head.count(b"\n"), head.count(b"\r"))
    cells = rows + len(re.sub(rb"[^,;\t|]+", b"", head))  # decimal commas err on the safe side
    return [(rows * path.stat().st_size / max(1, len(head)), cells / rows)]


def _npz_shapes(path: Path) -> list[tuple[float, ...]]:
    shapes: list[tuple[float, ...]] = []
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                np.lib.format.read_magic(member)
                shapes.append(np.lib.format.read_array_header_1_0(member)[0])
    return shapes


def _hdf5_shapes(path: Path) -> list[tuple[float, ...]]:
    shapes: list[tuple[float, ...]] = []
    with path.open("rb") as stream, h5py.File(stream, "r") as file:
        file.visititems(lambda _, entry: shapes.append(getattr(entry, "shape", ())))
    return shapes
