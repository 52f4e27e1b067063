"""Exponential variates, −ln u, in a loop that the compiler vectorises.

The library's logarithm would be called once for each number, and its last bit depends on the processor.
"""

import numpy as np
from numpy.typing import NDArray

from isinglass.kernels.jit import kernel

_ROOT_HALF = np.float32(0.5**0.5).view(np.int32)
_LN_2, _ONE, _HALF = map(np.float32, (np.log(2), 1, 0.5))
# ln m = 2 artanh((m − 1)/(m + 1)), whose series is good to 3e-8 after four terms for √½ ≤ m < √2.
_A1, _A3, _A5, _A7 = map(np.float32, (2, 2 / 3, 2 / 5, 2 / 7))


@kernel(inline="always")
def fill_exponentials(bits: NDArray[np.uint32], variates: NDArray[np.float32]) -> None:
    """One variate from each 32 random bits."""
    for index in range(variates.size):
        uniform = np.float32(np.float32(np.int32(bits[index] >> 1)) + _HALF).view(np.int32)
        power = np.int32(uniform - _ROOT_HALF) >> 23
        mantissa = np.int32(uniform - (power << 23)).view(np.float32)
        ratio = (mantissa - _ONE) / (mantissa + _ONE)
        square = ratio * ratio
        series = ratio * (_A1 + square * (_A3 + square * (_A5 + square * _A7)))
        variates[index] = np.float32(np.int32(31 - power)) * _LN_2 - series
