"""The exact density of states of the periodic Ising model.

Following Beale, "Exact distribution of energies in the two-dimensional Ising model", Kaufman's partition
function is expanded as a polynomial in x = exp(−2β), with enough digits for its coefficients to round to
the whole numbers that they are.
"""

import math
from decimal import Decimal, getcontext, localcontext
from functools import reduce

import numpy as np
from numpy.polynomial.polynomial import polyadd, polymul, polypow, polysub
from numpy.typing import NDArray

MAX_SIZE = 32


def exact_ln_counts(size: int) -> NDArray[np.float64]:
    """ln g(E) on a periodic size × size lattice, for the energies −2L², −2L² + 4, … 2L²."""
    sites = size**2
    with localcontext(prec=sites // 2 + 40):
        counts = [round(coefficient) for coefficient in _partition_polynomial(size)[::2]]
    ln_g = np.full(sites + 1, -np.inf)
    ln_g[: len(counts)] = [math.log(count) if count else -np.inf for count in counts]
    return ln_g


def _polynomial(*coefficients: int) -> np.ndarray:
    return np.array([Decimal(coefficient) for coefficient in coefficients])


def _partition_polynomial(size: int) -> np.ndarray:
    """Half the sum of four products: over the even or the odd modes, with either sign."""
    products = {(parity, sign): _polynomial(1) for parity in (0, 1) for sign in (1, -1)}
    for mode, cosine in enumerate(_cosines(size)):
        first, second = _mode_terms(size, mode, cosine)
        for sign in (1, -1):
            products[mode % 2, sign] = polymul(products[mode % 2, sign], polyadd(first, sign * second))
    return reduce(polyadd, products.values()) / 2


def _mode_terms(size: int, mode: int, cosine: Decimal) -> tuple[np.ndarray, np.ndarray]:
    """The two terms whose sum and difference are Beale's c and s (squared, except for the end modes)."""
    if mode in (0, size):
        sign = 1 if mode else -1
        return polypow(_polynomial(1, sign), size), polypow(_polynomial(0, 1, -sign), size)
    beta = _polynomial(0, 2, 0, -2)
    alpha = polysub(_polynomial(1, 0, 2, 0, 1), cosine * beta)
    # The mean of the two powers (α ± √(α² − β²))ⁿ obeys Chebyshev's recurrence.
    before, mean = _polynomial(1), alpha
    for _ in range(size - 1):
        before, mean = mean, polysub(polymul(2 * alpha, mean), polymul(polypow(beta, 2), before))
    return mean / 2 ** (size - 1), polypow(beta, size) / 2 ** (size - 1)


def _cosines(size: int) -> list[Decimal]:
    """cos(πk/L) for k = 0 … L, at the working precision."""

    def chebyshev(cosine: Decimal, second: Decimal) -> list[Decimal]:
        values = [Decimal(1), second]
        while len(values) <= size:
            values.append(2 * cosine * values[-1] - values[-2])
        return values

    # cos(π/L) is a root of U_{L−1}. Newton's method with this fixed slope gains over 10 digits a step.
    cosine, slope = Decimal(math.cos(math.pi / size)), Decimal(size / math.sin(math.pi / size) ** 2)
    for _ in range(getcontext().prec // 10 + 1):
        cosine -= chebyshev(cosine, 2 * cosine)[size - 1] / slope
    return chebyshev(cosine, cosine)
