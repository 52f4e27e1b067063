"""Standard errors from estimates that each leave one walker out."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

from isinglass.dos.curve import Floats


def widened_error(variance: Floats, count: ArrayLike) -> Floats:
    """From the variance of `count` such estimates. Student's t widens it, so that ±2 errors cover 95%."""
    freedom = np.asarray(count) - 1
    error = np.sqrt(variance * freedom) * stdtrit(freedom, ndtr(2.0)) / 2
    return np.where(np.isnan(error), np.inf, error)


def jackknife_error(left_out: Floats) -> Floats:
    """The estimates run along the first axis."""
    with np.errstate(invalid="ignore"):
        return widened_error(left_out.var(axis=0), len(left_out))
