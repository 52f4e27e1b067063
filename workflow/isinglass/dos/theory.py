"""Replica-symmetric theory of the ±1 perceptrons that make no error on αN Gaussian patterns, for large N.

For random labels it is that of Krauth and Mézard (1989), and for a ±1 teacher that of Györgyi (1990). Where
the entropy reaches 0, random labels become unsolvable, and the teacher becomes the only solution.
"""

from __future__ import annotations

from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import brentq, fixed_point
from scipy.special import log_ndtr, roots_hermitenorm

from isinglass.dos.curve import Floats

Labels = Literal["random", "teacher"]

_NODES, _WEIGHTS = roots_hermitenorm(120)
_WEIGHTS = _WEIGHTS / _WEIGHTS.sum()


def replica_theory(alpha: ArrayLike, labels: Labels = "random") -> pd.DataFrame:
    """For each α = P/N, the `entropy` ⟨ln g(0)⟩/N, the `overlap` of two solutions, and their `test_error`.

    With a teacher, the overlap is also that with the teacher. Past the capacity the entropy is 0.
    """
    alphas = np.atleast_1d(alpha)
    if alphas.ndim != 1 or alphas.dtype.kind not in "iuf" or not np.all(alphas >= 0):
        raise ValueError("alpha must be a number, 0 or more, or a list of them")
    frozen = alphas > critical_alpha(labels)
    entropy, overlap = _saddle_point(np.where(frozen, 0, alphas), labels == "teacher")
    entropy[frozen], overlap[frozen] = 0, 1 if labels == "teacher" else np.nan
    test_error = np.arccos(overlap) / np.pi if labels == "teacher" else np.where(frozen, np.nan, 0.5)
    return pd.DataFrame({"alpha": alphas, "entropy": entropy, "overlap": overlap, "test_error": test_error})


@cache
def critical_alpha(labels: Labels) -> float:
    """Where the entropy reaches 0."""
    if labels not in ("random", "teacher"):
        raise ValueError(f"labels must be 'random' or 'teacher', not {labels!r}")
    taught = labels == "teacher"
    return brentq(lambda alpha: _saddle_point(np.array([alpha]), taught)[0][0], 0.5, 1.3 if taught else 0.9)


def _saddle_point(alpha: Floats, taught: bool) -> tuple[Floats, Floats]:
    """The entropy and the overlap q. The patterns see a field √(q/(1−q)) t, and the weights one of variance q̂."""

    def terms(q: Floats) -> tuple[Floats, Floats, Floats]:
        """q̂, the weights' fields, and the mean of ln H over the patterns' fields."""
        field = np.sqrt(q / (1 - q))[:, None] * _NODES
        ln_h = log_ndtr(-field)
        measure = _WEIGHTS * (2 * np.exp(ln_h) if taught else 1)
        conjugate = alpha / (1 - q) * (measure * np.exp(-(field**2) - 2 * ln_h)).sum(axis=1) / (2 * np.pi)
        on_weights = np.sqrt(conjugate)[:, None] * _NODES + taught * conjugate[:, None]
        return conjugate, on_weights, (measure * ln_h).sum(axis=1)

    q = fixed_point(
        lambda q: np.tanh(terms(q)[1]) ** 2 @ _WEIGHTS,
        np.zeros(len(alpha)),
        xtol=1e-10,
        maxiter=2000,
        method="iteration",
    )
    conjugate, on_weights, mean_ln_h = terms(q)
    entropic = np.logaddexp(on_weights, -on_weights) @ _WEIGHTS - conjugate * (1 + q if taught else 1 - q) / 2
    return entropic + alpha * mean_ln_h, q
