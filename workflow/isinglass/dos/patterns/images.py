"""The patterns of a curve on MNIST or Fashion-MNIST."""

from functools import lru_cache, partial

from isinglass.data.images import GLOBAL_MEANS, as_inputs
from isinglass.dos.patterns.pool import Pool
from isinglass.dos.patterns.problem import Problem
from isinglass.dos.sweeps.pooled import Images
from isinglass.store.hdf5 import load


@lru_cache(maxsize=1)
def _pool(source: str, name: str, classes: tuple[int, ...], side: int) -> Pool:
    image_set = load(source)
    prepare = partial(as_inputs, side=side, mean=GLOBAL_MEANS[name])
    return Pool(image_set.images, image_set.labels, classes, lambda _rows: prepare)


def build(spec: Images, seed: int, source: str) -> Problem:
    pool = _pool(source, spec.data, spec.classes, spec.side)
    try:
        return pool.take(spec, seed)
    except ValueError as error:  # the spec was checked against the full set, so this is a part of it
        raise ValueError(
            f"{error}; for the full set, give dos.{spec.data}_dir or turn dos.download on"
        ) from None
