"""A value with its standard error, for every study."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from isinglass.store.fields import stored

Value = TypeVar("Value", float, np.ndarray)


@dataclass(frozen=True, repr=False)
class Estimate(Generic[Value]):
    """A value with its standard error, or an array of them.

    It prints as 0.977(1), with the error in units of the last digit, and unpacks as `value, error`.
    """

    value: Value = stored("The estimate")
    error: Value = stored("Its standard error; not finite where there is no estimate of it")

    def __iter__(self) -> Iterator[Value]:
        return iter((self.value, self.error))

    def __getitem__(self, index: int | slice | np.ndarray) -> Estimate:
        return Estimate(np.asarray(self.value)[index], np.asarray(self.error)[index])

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ± {self.error:{spec}}" if spec else repr(self)

    def __repr__(self) -> str:
        if np.ndim(self.value) == 0:
            return _concise(float(self.value), float(self.error))
        words = np.vectorize(_concise, otypes=[object])(self.value, self.error)
        return np.array2string(words, threshold=12, separator=", ", formatter={"all": str})


def _concise(value: float, error: float) -> str:
    error = 0 if error < 1e-12 * abs(value) else error  # only rounding
    if not (math.isfinite(value) and 0 < error < math.inf):
        return f"{value:.4g}" + ("" if error == 0 or not math.isfinite(value) else "(?)")
    leading, exponent = map(int, f"{error:.0e}".split("e"))
    if exponent > 0:
        return f"{round(value, -exponent):.0f}({leading * 10**exponent})"
    return f"{value:z.{-exponent}f}({leading})"


def as_columns(measured: Mapping[str, Estimate]) -> dict[str, float]:
    """Each estimate as the table columns NAME and NAME_error."""
    return {
        name + suffix: number
        for name, pair in measured.items()
        for suffix, number in zip(("", "_error"), pair, strict=True)
    }
