"""The patterns of a curve on a user's file."""

from functools import lru_cache

import numpy as np

from isinglass.dos.data.pool import Labelled, Pool
from isinglass.dos.data.recipes import UserFile
from isinglass.dos.data.user import load_dataset

_load = lru_cache(maxsize=1)(load_dataset)


def build(recipe: UserFile, seed: int, source: str) -> Labelled:
    inputs, labels = _load(
        source, recipe.label, features=recipe.features, ignore=recipe.ignore, decimal=recipe.decimal
    )
    present = {str(name): name for name in np.unique(labels)}
    for name in recipe.classes or ():
        if name not in present:
            raise ValueError(f"{source} has no class {name!r}; its classes begin with {list(present)[:12]}")
    classes = [present[name] for name in recipe.classes or present]
    if len(classes) > 2 and not recipe.hidden:
        raise ValueError(
            f"{source} has {len(classes)} classes, beginning with {list(present)[:12]}; "
            "give the network a `hidden` layer, or choose two `classes`"
        )
    offset = inputs[np.isin(labels, classes)].mean(axis=0, dtype=np.float64) if recipe.centre else 0
    return Pool(inputs, labels, classes, lambda rows: rows - offset).take(recipe, seed)
