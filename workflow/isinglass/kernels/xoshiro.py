"""Random words inside Numba kernels: xoshiro256++ (Blackman & Vigna), many streams side by side.

The state is a plain array, so it can be checkpointed. Stepping all streams in one loop lets the
compiler use vector instructions, and gives the same words on every processor.
"""

import numpy as np
from numpy.typing import NDArray

from isinglass.kernels.jit import kernel

Words = NDArray[np.uint64]
STREAMS = 64


def new_state(seeds: np.random.SeedSequence) -> Words:
    return np.asarray(seeds.generate_state(4 * STREAMS, np.uint64), np.uint64)


@kernel(inline="always")
def _rotate(word: np.uint64, bits: int) -> np.uint64:
    return (word << np.uint64(bits)) | (word >> np.uint64(64 - bits))


@kernel(inline="always")
def next_word(state: Words, stream: int) -> np.uint64:
    """64 random bits from one of the STREAMS streams."""
    a, b, c, d = (
        state[stream],
        state[stream + STREAMS],
        state[stream + 2 * STREAMS],
        state[stream + 3 * STREAMS],
    )
    c ^= a
    state[stream] = a ^ d ^ b
    state[stream + STREAMS] = b ^ c
    state[stream + 2 * STREAMS] = c ^ (b << np.uint64(17))
    state[stream + 3 * STREAMS] = _rotate(d ^ b, 45)
    return _rotate(a + d, 23) + a


@kernel
def fill(state: Words, words: Words) -> None:
    """Fill `words`, whose length is a multiple of STREAMS, with random bits."""
    for block in range(words.size // STREAMS):
        for stream in range(STREAMS):
            words[np.uint64(block * STREAMS + stream)] = next_word(state, stream)
