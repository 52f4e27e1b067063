"""The patterns of a curve on a user's file."""

from functools import lru_cache, partial

import numpy as np

from isinglass.data.scaling import dominant_feature, standardiser
from isinglass.data.user import read_dataset
from isinglass.dos.limits import MAX_CLASSES, MAX_PATTERNS
from isinglass.dos.patterns.pool import Pool
from isinglass.dos.patterns.problem import Problem
from isinglass.dos.sweeps.pooled import UserFile

_load = lru_cache(maxsize=1)(read_dataset)


def build(spec: UserFile, seed: int, source: str) -> Problem:
    inputs, labels, feature_names, dropped = _load(source, **spec.reading)
    present = {str(name): name for name in np.unique(labels)}
    listing = f"{len(present):,} classes: {', '.join(list(present)[:12])}" + ", ..." * (len(present) > 12)
    for name in spec.classes or ():
        if name not in present:
            raise ValueError(f"{source} has no class {name!r}; it has {listing}. Quote the names in YAML")
    classes = [present[name] for name in spec.classes or present]
    if len(classes) > 2 and not spec.hidden:
        raise ValueError(
            f"{source} has {listing}. Give the network a `hidden` layer, or choose two `classes`"
        )
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise ValueError(f"{source} has {listing}. A network takes 2 to {MAX_CLASSES}; is `label` right?")
    chosen = np.isin(labels, classes)
    if spec.patterns is None and chosen.sum() - spec.test_patterns > MAX_PATTERNS:
        raise ValueError(
            f"{source} has {chosen.sum():,} rows, and the limit is {MAX_PATTERNS:,}; set `patterns`"
        )
    learn = partial(standardiser, scale=spec.scale) if spec.centre or spec.scale else lambda _rows: np.asarray
    problem = Pool(inputs, labels, classes, learn).take(spec, seed)
    dominant = dominant_feature(problem.inputs)
    return problem._replace(
        dropped_rows=dropped, dominant_feature=None if dominant is None else feature_names[dominant]
    )
