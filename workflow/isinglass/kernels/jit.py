"""Numba compilation with a cache that is safe when stale, shared or read-only, and a bit intrinsic."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import intrinsic

from isinglass.store.code import fingerprint


class _ContentAddressedFiles:
    """One cache file for each signature, processor and state of the code, callees included.

    Numba's own files are numbered through a shared index, so racing processes can swap two of them,
    and they outlive an edit to a callee in another file.
    """

    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self._folder, self._function = folder, function
        self._code = fingerprint(function.__module__)

    def _file(self, key: object) -> IndexDataCacheFile:
        identity = repr((key, self._function.__qualname__, self._code, numba.__version__))
        name = f"{self._function.__name__}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}"
        return IndexDataCacheFile(self._folder, name, self._code)

    def load(self, key: object) -> Any:
        try:
            return self._file(key).load(key)
        except (EOFError, pickle.UnpicklingError):  # as a power cut leaves it
            return None

    def save(self, key: object, data: object) -> None:
        file = self._file(key)
        file.flush()  # a damaged index could not be read to be added to
        file.save(key, data)


class _SafeCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _ContentAddressedFiles(self.cache_path, function)

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):  # a full or read-only disk costs a compilation, not the job
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`numba.njit`, cached on disk. Use as `@kernel`, or with Numba's options as `@kernel(inline="always")`."""
    if function is None:
        return lambda function: kernel(function, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
    with suppress(RuntimeError):  # Numba found no folder that it can write to
        compiled._cache = _SafeCache(function)
    return compiled


# Numba supplies an intrinsic's first argument, which type checkers cannot know.
_instruction: Callable[..., Any] = intrinsic


@_instruction
def trailing_zeros(_context: Any, word: Any) -> Any:
    """The position of the lowest set bit, in the word's own type; the word's width if it is zero."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(numba.boolean, False))

    return word(word), generate
