"""A result's identity: a hash of all that decides its values. It alone says whether a file is current."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from isinglass.store.code import code_digest

_LONGEST_VALUE = 60


def content_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def source_digest(path: Path) -> str:
    """Of a user's file: Python counts as its syntax tree, and all else as its bytes."""
    return code_digest(path) if path.suffix == ".py" else content_digest(path)


@dataclass(frozen=True)
class Identity:
    """`parameters` are JSON values, and the others map a name to a digest. No part depends on a study's place."""

    parameters: Mapping[str, Any]
    inputs: Mapping[str, str] = field(default_factory=dict)  # other results, by their path in the results
    sources: Mapping[str, str] = field(default_factory=dict)  # the user's own files
    code: Mapping[str, str] = field(default_factory=dict)

    @property
    def parts(self) -> dict[str, Mapping[str, Any]]:
        return {
            "parameters": self.parameters,
            "inputs": self.inputs,
            "sources": self.sources,
            "code": self.code,
        }

    @cached_property
    def digest(self) -> str:
        """Order counts, since it is that of a figure's panels."""
        return hashlib.sha256(json.dumps(self.parts).encode()).hexdigest()[:32]

    def changes_to(self, wanted: "Identity") -> list[str]:
        """In words, what tells this identity from the wanted one."""
        old, new = dict(_leaves(self.parameters)), dict(_leaves(wanted.parameters))
        edited = [name for name, digest in self.sources.items() if wanted.sources.get(name, digest) != digest]
        return [
            *(
                f"parameter {key} was {_shown(old, key)} and is {_shown(new, key)}"
                for key in _differing(old, new)
            ),
            *(f"the contents of {name} changed" for name in edited),
            *(f"the code of {name} changed" for name in _differing(self.code, wanted.code)),
            *(f"input {name} changed" for name in _differing(self.inputs, wanted.inputs)),
        ]


def _differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**new, **old} if old.get(key) != new.get(key)]


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for name, item in value.items():
            yield from _leaves(item, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list) and value and isinstance(value[0], Mapping):
        for position, item in enumerate(value):
            yield from _leaves(item, f"{key}[{position}]")
    else:
        yield key, json.dumps(value)


def _shown(values: Mapping[str, str], key: str) -> str:
    text = values.get(key, "not set")
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
