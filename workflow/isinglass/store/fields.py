"""How a result's class declares what it stores."""

import dataclasses
from typing import Any


def stored(description: str, *axes: str, **options: Any) -> Any:
    """Declare a result's field with its description and the names of its axes.

    A field holds an array, a number, a string, None, another result, or a dict of these with text keys.
    `options` go to `dataclasses.field`. A field that older files lack needs a default.
    """
    return dataclasses.field(metadata={"description": description, "axes": axes}, **options)
