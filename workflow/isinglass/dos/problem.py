"""A classification problem, checked and converted once for both the sampler and the enumerator."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.dos.limits import MAX_HIDDEN, Shape
from isinglass.dos.systems.forward import Classifier
from isinglass.dos.systems.integers import as_integers


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """Accepts 1e8 as well as 10**8."""
    is_number = isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)
    if not (is_number and least <= value <= most and value == int(value)):
        raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}")
    return int(value)


def checked_problem(inputs: ArrayLike, labels: ArrayLike, hidden: int) -> Classifier:
    patterns = _checked_inputs(inputs)
    names, targets = _checked_labels(labels, len(patterns))
    if len(patterns) == 1:
        # A lone pattern has no second class to be ranked against, so its sign decides.
        targets[0] = names.dtype.kind not in "biuf" or names[0] > 0
    elif len(names) == 1:
        raise ValueError(
            f"the labels hold a single class, {names.tolist()[0]!r}; at least two classes are needed"
        )
    shape = Shape(
        len(patterns), patterns.shape[1], whole_number("hidden", hidden, 0, MAX_HIDDEN), max(2, len(names))
    )
    shape.check()
    return Classifier(as_integers(patterns), targets, shape)


def checked_test(test: tuple[ArrayLike, ArrayLike], training: Classifier, labels: ArrayLike) -> Classifier:
    """Test patterns, with their classes numbered as the training `labels` are."""
    if not (isinstance(test, tuple | list) and len(test) == 2):
        raise ValueError("test must be a pair (inputs, labels)")
    try:
        patterns = _checked_inputs(test[0])
        names, targets = _checked_labels(test[1], len(patterns))
        if patterns.shape[1] != training.shape.features:
            raise ValueError(
                f"its patterns have {patterns.shape[1]} features, but those for training have {training.shape.features}"
            )
        shape = training.shape._replace(patterns=len(patterns))
        shape.check()
        ranks = dict(zip(np.asarray(labels).tolist(), training.targets.tolist(), strict=True))
        if unknown := [name for name in names.tolist() if name not in ranks]:
            known = ", ".join(map(repr, sorted(ranks)[:12]))
            raise ValueError(f"its class {unknown[0]!r} is not among the training classes ({known})")
    except ValueError as error:
        raise ValueError(f"test: {error}") from None
    return Classifier(
        as_integers(patterns), np.array([ranks[name] for name in names.tolist()])[targets], shape
    )


def checked_teacher(teacher: ArrayLike, shape: Shape) -> NDArray[np.float64]:
    vector = np.asarray(teacher)
    if vector.shape != (shape.features,) or vector.dtype.kind not in "iuf":
        raise ValueError(
            f"teacher must be {shape.features} numbers, one for each feature, not {vector.dtype} {vector.shape}"
        )
    if not (np.isfinite(vector).all() and vector.any()):
        raise ValueError("teacher must be finite, and not all zero")
    if shape.classes > 2:
        raise ValueError(
            f"a teacher is a perceptron, which has two classes, but the labels have {shape.classes}"
        )
    return vector / np.abs(vector.astype(np.float64)).max()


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


def _checked_labels(labels: ArrayLike, patterns: int) -> tuple[NDArray, NDArray[np.intp]]:
    """The sorted classes, and each pattern's position among them."""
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
    return names, targets
