"""A result file in words. It relies on the file's own descriptions, and so knows every kind of result."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import h5py

from isinglass.store.files import PathLike
from isinglass.store.hdf5 import open_result, read_values
from isinglass.store.kinds import current_name

_WIDEST_ALIGNED_VALUE = 50


def describe(path: PathLike) -> str:
    """Contents, parameters and provenance. Every value is read, so that damage anywhere is noticed."""
    with open_result(path) as file:
        provenance = {
            "identity": file.attrs.get("identity", "none"),
            "isinglass": file.attrs["isinglass_version"],
            "commit": file.attrs["commit"],
            "format": int(file.attrs["format_version"]),
            **json.loads(file.attrs["libraries"]),
        }
        lines = [
            f"{path}: {file.attrs['description']}",
            f"isinglass.load returns it as {current_name(file.attrs['kind'])}.",
            *("", "Contents", *_aligned(list(_contents(file, "  ")))),
            *("", "Parameters", *_outline(json.loads(file.attrs["parameters"]), "  ")),
            *("", "Provenance", *_outline(provenance, "  ")),
        ]
    return "\n".join(map(_printable, lines))


def _contents(group: h5py.Group, indent: str) -> Iterator[tuple[str, str, str]]:
    for name in group:
        entry = group[name]
        description = entry.attrs.get("description", "(no part of the result)")
        if isinstance(entry, h5py.Group):
            yield f"{indent}{name}/", "", description
            yield from _contents(entry, indent + "  ")
        else:
            yield indent + name, _summary(entry), description


def _summary(dataset: h5py.Dataset) -> str:
    """A single value itself; of an array, the type and the labelled shape."""
    values = read_values(dataset)
    if values.ndim == 0:
        return f"{values.item():.6g}" if values.dtype.kind == "f" else str(values.item())
    axes = [f"{axis.label} {length}".strip() for length, axis in zip(values.shape, dataset.dims, strict=True)]
    return f"{'text' if values.dtype.kind == 'U' else values.dtype} ({', '.join(axes)})"


def _aligned(rows: list[tuple[str, str, str]]) -> list[str]:
    """Columns that fit the data sets. A group's long name or a long text pushes only its own line aside."""
    names = max((len(name) for name, value, _ in rows if value), default=0)
    values = max((len(value) for _, value, _ in rows if len(value) <= _WIDEST_ALIGNED_VALUE), default=0)
    return [
        f"{f'{name:{names}}  {value}'.rstrip():{names + 2 + values}}  {description}"
        for name, value, description in rows
    ]


def _outline(values: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield f"{indent}{key}:"
            yield from _outline(value, indent + "  ")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield f"{indent}{key}:"
            yield from (f"{indent}  - {_spelled(item)}" for item in value)
        else:
            yield f"{indent}{key}: {_spelled(value)}"


def _spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _printable(line: str) -> str:
    """Text from a file must not reach the terminal as control codes."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)
