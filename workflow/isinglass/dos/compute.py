"""From recipes to curves."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.data.pool import Labelled
from isinglass.dos.data.recipes import Recipe, parse_recipe
from isinglass.dos.enumeration import exact_density_of_states
from isinglass.dos.family import Curve, Family
from isinglass.dos.sampling import density_of_states
from isinglass.progress import progress
from isinglass.seeds import generator

_blas = cache(ThreadpoolController)


def patterns_of(recipe: Recipe, seed: int, source: str | None = None) -> Labelled:
    """The builder is imported by name, so that a curve loads, and depends on, only its own kind of data."""
    builder = import_module(recipe.builder)
    with _blas().limit(limits=1):  # the last bits of a product would otherwise depend on --cores
        return builder.build(recipe, seed, source)


def solve(recipe: Recipe, problem: Labelled, seed: int, **options: Any) -> DensityOfStates:
    """The recipe's own tolerance and max_moves take precedence over those in `options`."""
    if recipe.schedule == "exact":
        return exact_density_of_states(*problem, recipe.hidden)
    options |= recipe.model_dump(include={"tolerance", "max_moves", "schedule"}, exclude_none=True)
    walkers_seed = int(generator(seed, "walkers", recipe.identity(), recipe.hidden).integers(2**63))
    return density_of_states(*problem, recipe.hidden, seed=walkers_seed, **options)


def compute_family(
    recipes: Sequence[Mapping[str, Any]], seed: int, source: str | None, checkpoints: Path, **options: Any
) -> Family:
    """Curves keep their last checkpoint, so a family that grew or was interrupted repeats no sampling."""
    parsed = [parse_recipe(dict(values)) for values in recipes]
    # All patterns come first, so that a fault in the last does not wait for the sampling of the others.
    problems = [patterns_of(recipe, seed, source) for recipe in parsed]
    curves = {}
    with progress(len(parsed), "curves", "curves") as bar:
        for recipe, problem in zip(parsed, problems, strict=True):
            dos = solve(recipe, problem, seed, checkpoint=checkpoints / f"{recipe.name}.state", **options)
            curves[recipe.name] = Curve(json.dumps(recipe.plain()), *problem, dos)
            bar.update()
    return Family(curves)
