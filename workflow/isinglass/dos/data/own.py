"""The patterns of a curve on a user's file."""

from functools import lru_cache

import numpy as np

from isinglass.dos.data.pool import Labelled, Pool
from isinglass.dos.data.recipes import UserFile
from isinglass.dos.data.user import load_dataset
from isinglass.dos.problem import MAX_CLASSES, MAX_PATTERNS

_load = lru_cache(maxsize=1)(load_dataset)


def build(recipe: UserFile, seed: int, source: str) -> Labelled:
    inputs, labels = _load(
        source, recipe.label, features=recipe.features, ignore=recipe.ignore, decimal=recipe.decimal
    )
    present = {str(name): name for name in np.unique(labels)}
    listing = f"{len(present):,} classes: {', '.join(list(present)[:12])}" + ", ..." * (len(present) > 12)
    for name in recipe.classes or ():
        if name not in present:
            raise ValueError(f"{source} has no class {name!r}; it has {listing}. Quote the names in YAML")
    classes = [present[name] for name in recipe.classes or present]
    if len(classes) > 2 and not recipe.hidden:
        raise ValueError(
            f"{source} has {listing}. Give the network a `hidden` layer, or choose two `classes`"
        )
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise ValueError(f"{source} has {listing}. A network takes 2 to {MAX_CLASSES}; is `label` right?")
    chosen = np.isin(labels, classes)
    if recipe.patterns is None and chosen.sum() > MAX_PATTERNS:
        raise ValueError(
            f"{source} has {chosen.sum():,} rows, and the limit is {MAX_PATTERNS:,}; set `patterns`"
        )
    offset = inputs.mean(axis=0, dtype=np.float64, where=chosen[:, None]) if recipe.centre else 0
    return Pool(inputs, labels, classes, lambda rows: rows - offset).take(recipe, seed)
