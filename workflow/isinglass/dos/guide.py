"""A second ladder for a perceptron's walkers to climb, where the energy gives them no way to a level.

Its rungs are bins of √H, where H = Σ max(0, κ − σW·ξ/|ξ|) is the summed shortfall of the margins. Of W and
−W the smaller H counts, so that the guide leads to both tails and respects their symmetry.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.curve import Floats
from isinglass.kernels.jit import kernel
from isinglass.kernels.lanes import Vector, converted, filled, load, maximum, minimum, square_root

MARGIN = 0.12  # κ
_FEWEST_RUNGS, _MOST_RUNGS = 48, 1024


class Guide(NamedTuple):
    to_margin: NDArray[np.float32]  # 2/|ξ|, which turns a half field into a margin
    to_rung: np.float32  # H times this is the square of the rung
    rungs: int


def new_guide(lengths: Floats, features: int) -> Guide:
    """The top rung starts at the H of patterns that have their whole length against them, half of the time."""
    rungs = int(np.clip(features, _FEWEST_RUNGS, _MOST_RUNGS))
    highest = len(lengths) * (1 + MARGIN) / 2
    return Guide((2 / lengths).astype(np.float32), np.float32(rungs**2 / highest), rungs)


@kernel(inline="always")
def rung_of(guide: Guide, half_fields: NDArray[np.number]) -> Vector:
    shortfall = opposite = filled(0, np.float32)
    for pattern in range(len(guide.to_margin)):
        margin = converted(load(half_fields, pattern), np.float32) * guide.to_margin[pattern]
        shortfall = shortfall - minimum(margin, MARGIN)
        opposite = opposite + maximum(margin, -MARGIN)
    least = maximum(minimum(shortfall, opposite) + MARGIN * len(guide.to_margin), 0)
    return converted(minimum(square_root(least * guide.to_rung), guide.rungs - 1), np.int32)
