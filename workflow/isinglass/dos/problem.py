"""A classification problem, checked and converted once for both the sampler and the enumerator."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.dos.limits import MAX_HIDDEN, Shape
from isinglass.dos.systems.integers import Integers, as_integers


@dataclass(frozen=True)
class Problem:
    """Patterns (P, N), each one's class counted from 0, and the network that classifies them."""

    inputs: NDArray[np.number]
    targets: NDArray[np.intp]
    classes: int
    hidden: int

    @property
    def shape(self) -> Shape:
        patterns, features = self.inputs.shape
        return Shape(patterns, features, self.hidden, self.classes)

    def integer_patterns(self) -> Integers:
        return as_integers(self.inputs)


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """Accepts 1e8 as well as 10**8."""
    is_number = isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)
    if not (is_number and least <= value <= most and value == int(value)):
        raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}")
    return int(value)


def checked_problem(inputs: ArrayLike, labels: ArrayLike, hidden: int) -> Problem:
    patterns = _checked_inputs(inputs)
    targets, classes = _checked_labels(labels, len(patterns))
    problem = Problem(patterns, targets, classes, whole_number("hidden", hidden, 0, MAX_HIDDEN))
    problem.shape.check()
    return problem


def _checked_inputs(inputs: ArrayLike) -> NDArray[np.number]:
    try:
        patterns = np.asarray(inputs)
        if patterns.dtype.kind not in "biufc":
            patterns = patterns.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"inputs must be a rectangular table of numbers: {error}") from error
    if patterns.dtype.kind == "c":
        raise ValueError("inputs must be real numbers, not complex")
    if patterns.ndim != 2 or patterns.size == 0:
        raise ValueError(
            f"inputs must have the shape (patterns, features) and not be empty, not {patterns.shape}"
        )
    Shape(*patterns.shape).check()  # before any pass over them
    if not (finite := np.isfinite(patterns)).all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        cause = "NaN" if np.isnan(patterns[row, column]) else "infinite"
        raise ValueError(f"inputs must be finite, but inputs[{row}, {column}] is {cause}")
    return patterns


def _checked_labels(labels: ArrayLike, patterns: int) -> tuple[NDArray[np.intp], int]:
    values = np.asarray(labels)
    if values.ndim != 1:
        raise ValueError(f"labels must be one class for each pattern, not an array of shape {values.shape}")
    if len(values) != patterns:
        raise ValueError(f"inputs and labels differ in length: {patterns} patterns but {len(values)} labels")
    try:
        names, targets = np.unique(values, return_inverse=True)
    except TypeError as error:
        raise ValueError(f"labels cannot be sorted; some are missing or of mixed types ({error})") from error
    if any(name is None or name != name or name in (np.inf, -np.inf) for name in names.tolist()):
        raise ValueError("labels must not be missing, NaN or infinite")
    if patterns == 1:
        # A lone pattern has no second class to be ranked against, so its sign decides.
        return np.array([values.dtype.kind not in "biuf" or values[0] > 0], dtype=np.intp), 2
    if len(names) == 1:
        raise ValueError(
            f"the labels hold a single class, {names.tolist()[0]!r}; at least two classes are needed"
        )
    return targets, len(names)
