"""Random streams that depend only on the study's seed and on what is being drawn."""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray


def seed_sequence(seed: int, *identity: object) -> np.random.SeedSequence:
    """The stream named by `identity`: any JSON values, such as ("gauge", trial).

    1 and 1.0 name different streams, so callers convert numbers to one type first.
    """
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a non-negative integer, not {seed!r}")
    name = json.dumps(identity, sort_keys=True, default=lambda value: value.tolist())
    key = np.frombuffer(hashlib.sha256(name.encode()).digest(), dtype="<u4")
    return np.random.SeedSequence(int(seed), spawn_key=tuple(key.tolist()))


def generator(seed: int, *identity: object) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(seed_sequence(seed, *identity)))


def random_signs(rng: np.random.Generator, *shape: int) -> NDArray[np.int8]:
    return 2 * rng.integers(2, size=shape, dtype=np.int8) - 1
