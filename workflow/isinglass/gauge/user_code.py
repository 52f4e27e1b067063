"""A user's function that builds a network, from FILE.py:FUNCTION."""

import inspect
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from isinglass.gauge.recipe import Recipe
from isinglass.ising.lattice import Lattice

Builder = Callable[..., Any]  # from the lattice's side and the number of classes to a keras.Model


def call_builder(build: Builder, lattice: Lattice, classes: int) -> Any:
    """A function that serves the cubic lattice as well as the flat ones may ask for `dimensions`."""
    if "dimensions" in inspect.signature(build).parameters:
        return build(lattice.size, classes, dimensions=lattice.dimensions)
    return build(lattice.size, classes)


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
