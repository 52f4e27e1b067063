"""The canonical ensemble from a density of states.

Neighbouring levels err together, so the errors come from repeating the whole calculation without each walker.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from isinglass.dos.curve import DensityOfStates, Floats
from isinglass.dos.jackknife import jackknife_error
from isinglass.estimates import Estimate, as_columns

QUANTITIES = ("energy", "entropy", "free_energy", "specific_heat")
MAX_BETAS = 100_000
NEGLIGIBLE_WEIGHT = 1e-4


def thermodynamics(dos: DensityOfStates, betas: ArrayLike) -> pd.DataFrame:
    checked = _checked(betas)
    values, errors = np.empty((2, len(QUANTITIES), len(checked)))
    doubtful = np.empty(len(checked))
    energy, ln_g, uncertain = dos.energy[dos.seen], dos.ln_g[dos.seen], _uncertain(dos)[dos.seen]
    for row, beta in enumerate(checked):
        values[:, row], weights = _canonical(energy, ln_g, beta)
        doubtful[row] = weights[uncertain].sum()
        if dos.left_out is not None:
            errors[:, row] = jackknife_error(_canonical(energy, dos.left_out[:, dos.seen], beta)[0].T)
        else:
            errors[:, row] = 0 if dos.method == "exact" else np.nan
    resolved = doubtful <= NEGLIGIBLE_WEIGHT
    errors[~resolved & ~np.isnan(errors)] = np.inf
    measured = dict(zip(QUANTITIES, map(Estimate, values, errors), strict=True))
    return pd.DataFrame({"beta": checked, **as_columns(measured), "resolved": resolved})


def _uncertain(dos: DensityOfStates) -> np.ndarray:
    """Unresolved levels. Unless the run converged, the outermost ones also stand for what may lie beyond."""
    uncertain, seen = dos.seen & ~dos.resolved, np.flatnonzero(dos.seen)
    if not dos.converged:
        uncertain[seen[0]] |= seen[0] > 0
        uncertain[seen[-1]] |= seen[-1] < len(uncertain) - 1
    return uncertain


def _canonical(energy: np.ndarray, ln_g: Floats, beta: float) -> tuple[Floats, Floats]:
    """The QUANTITIES for each row of ln g, and the levels' Boltzmann weights."""
    ground = energy[0] if beta >= 0 else energy[-1]  # measured from here, a large β cancels nothing
    exponents = ln_g - beta * (energy - ground)
    ln_z = logsumexp(exponents, axis=-1)
    weights = np.exp(exponents - ln_z[..., None])
    excess = weights @ (energy - ground)
    variance = (weights * (energy - ground - excess[..., None]) ** 2).sum(axis=-1)
    with np.errstate(divide="ignore"):
        return np.array(
            [ground + excess, ln_z + beta * excess, ground - ln_z / beta, beta**2 * variance]
        ), weights


def _checked(betas: ArrayLike) -> Floats:
    values = np.atleast_1d(betas)
    if values.ndim != 1 or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        raise ValueError("betas must be a finite number, or a list of them")
    if len(values) > MAX_BETAS:
        raise ValueError(f"too many betas: {len(values):,}, and the limit is {MAX_BETAS:,}")
    return values.astype(np.float64)
