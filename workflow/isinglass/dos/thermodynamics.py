"""The canonical ensemble from a density of states.

Neighbouring levels err together, so the errors come from repeating the whole calculation without each walker.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from isinglass.dos.curve import DensityOfStates, Floats
from isinglass.dos.jackknife import jackknife_error
from isinglass.estimates import Estimate, as_columns

QUANTITIES = ("energy", "entropy", "free_energy", "specific_heat")
_TERMS_AT_ONCE = 2**16
MAX_BETAS = 100_000
NEGLIGIBLE_WEIGHT = 1e-4


def thermodynamics(dos: DensityOfStates, betas: ArrayLike) -> pd.DataFrame:
    checked = _checked(betas)
    values, errors = np.empty((2, len(QUANTITIES), len(checked)))
    doubtful = np.empty(len(checked))
    energy, ln_g, uncertain = dos.energy[dos.seen], dos.ln_g[dos.seen], _uncertain(dos)[dos.seen]
    step = max(1, _TERMS_AT_ONCE // (ln_g if dos.left_out is None else dos.left_out).size)
    for rows in (slice(start, start + step) for start in range(0, len(checked), step)):
        values[:, rows], weights = _canonical(energy, ln_g, checked[rows])
        doubtful[rows] = weights[:, uncertain].sum(axis=1)
        if dos.left_out is not None:
            replicas, _ = _canonical(energy, dos.left_out[:, None, dos.seen], checked[rows])
            errors[:, rows] = jackknife_error(replicas.swapaxes(0, 1))
        else:
            errors[:, rows] = 0 if dos.method == "exact" else np.nan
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


def _canonical(energy: np.ndarray, ln_g: Floats, beta: Floats) -> tuple[Floats, Floats]:
    """The QUANTITIES as (quantity, ..., β), and the Boltzmann weights as (..., β, level)."""
    ground = np.where(beta >= 0, energy[0], energy[-1])  # measured from here, a large β cancels nothing
    above = energy - ground[:, None]
    exponents = ln_g - beta[:, None] * above
    largest = exponents.max(axis=-1, keepdims=True)
    weights = np.exp(exponents - largest)
    weights /= (total := weights.sum(axis=-1, keepdims=True))
    ln_z, excess = (largest + np.log(total))[..., 0], np.vecdot(weights, above)
    variance = np.vecdot(weights, (above - excess[..., None]) ** 2)
    with np.errstate(divide="ignore"):
        free_energy = ground - ln_z / beta
    return np.array([ground + excess, ln_z + beta * excess, free_energy, beta**2 * variance]), weights


def _checked(betas: ArrayLike) -> Floats:
    values = np.atleast_1d(betas)
    if values.ndim != 1 or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        raise ValueError("betas must be a finite number, or a list of them")
    if len(values) > MAX_BETAS:
        raise ValueError(f"too many betas: {len(values):,}, and the limit is {MAX_BETAS:,}")
    return values.astype(np.float64)
