"""A user's function that builds a network, from FILE.py:FUNCTION."""

import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from isinglass.gauge.recipe import Recipe

Builder = Callable[[int, int], Any]  # from the lattice's side and the number of classes to a keras.Model


def builder_in(file: str | Path | None, recipe: Recipe) -> Builder | None:
    """As with `python FILE.py`, the file can import the modules beside it. The paper's networks have no file."""
    if file is None:
        return None
    if (folder := str(Path(file).absolute().parent)) not in sys.path:
        sys.path.insert(0, folder)
    # Python trusts cached bytecode if a file's size and second are the same, as after a quick edit.
    sys.dont_write_bytecode = True
    definitions = runpy.run_path(str(file))
    if recipe.function not in definitions:
        raise ValueError(f"{file} defines no function named {recipe.function}")
    return definitions[recipe.function]
