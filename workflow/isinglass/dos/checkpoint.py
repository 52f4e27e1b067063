"""A run's state in a side file that only the same run will accept."""

import hashlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from isinglass.store.files import PathLike, atomic_write


class Checkpoint:
    """Arrays behind a seal: one hash of the run's identity and of the arrays themselves.

    A damaged file and a file from other data, parameters or code both fail the same comparison.
    """

    def __init__(self, path: PathLike, identity: Iterable[Any]) -> None:
        self._path = Path(path)
        self._identity = hashlib.sha256()
        for part in identity:
            is_array = isinstance(part, np.ndarray)
            self._identity.update(repr((part.dtype.str, part.shape) if is_array else part).encode())
            if is_array:
                self._identity.update(np.ascontiguousarray(part).data)

    def _seal(self, payload: bytes) -> bytes:
        seal = self._identity.copy()
        seal.update(payload)
        return seal.digest()

    def save(self, state: Mapping[str, Any]) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, **state)
        payload = buffer.getvalue()
        with atomic_write(self._path) as stream:
            stream.writelines([self._seal(payload), payload])

    def load(self) -> dict[str, Any] | None:
        """The saved state, or None if there is none for this run."""
        if not self._path.exists():
            return None
        with self._path.open("rb") as stream:
            seal, payload = stream.read(self._identity.digest_size), stream.read()
        if seal != self._seal(payload):
            return None
        with np.load(io.BytesIO(payload)) as arrays:
            return {name: array if array.ndim else array.item() for name, array in arrays.items()}
