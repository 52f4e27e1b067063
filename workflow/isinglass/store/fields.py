"""How a result's class declares what it stores, and prints it."""

import dataclasses
import textwrap
from typing import Any

import numpy as np


def stored(description: str, *axes: str, **options: Any) -> Any:
    """Declare a result's field with its description and the names of its axes.

    A field holds an array, a number, a string, None, another result, or a dict of these with text keys.
    `options` go to `dataclasses.field`. A field that older files lack needs a default.
    """
    return dataclasses.field(metadata={"description": description, "axes": axes}, **options)


class Brief:
    """Prints a result as its single values and the shapes of its arrays. Use with `dataclass(repr=False)`."""

    def __repr__(self) -> str:
        parts = (f"{name}={_brief(value)}" for name, value in vars(self).items() if value is not None)
        return textwrap.fill(f"{type(self).__name__}({', '.join(parts)})", 100, subsequent_indent="  ")


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype}[{'×'.join(map(str, value.shape))}]"
    if isinstance(value, dict):
        return f"{{{len(value)} entries}}"
    if dataclasses.is_dataclass(value):
        return f"{type(value).__name__}(…)"
    return f"{value:.6g}" if isinstance(value, float) else repr(value)
