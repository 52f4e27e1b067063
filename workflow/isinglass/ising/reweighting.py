"""Means at any temperature from chains at several: Ferrenberg and Swendsen's multiple histograms."""

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

Floats = NDArray[np.floating]


class Histograms:
    """The density of states that explains the energies (chain, sample) of all chains at once."""

    def __init__(self, betas: Floats, energies: NDArray[np.integer]) -> None:
        lowest = energies.min()
        counts = np.bincount((energies - lowest).ravel())
        self._rank = (np.cumsum(counts > 0) - 1)[energies - lowest].ravel()
        self._levels, self._counts = np.flatnonzero(counts) + lowest, counts[counts > 0]
        exponents, shares = -np.outer(betas, self._levels), self._counts / energies.shape[1]

        def misfit(free_energies: Floats) -> tuple[float, Floats]:
            """Minus the log-likelihood, which is convex, and its gradient."""
            terms = exponents + free_energies[:, None]
            return shares @ logsumexp(terms, axis=0) - free_energies.sum(), softmax(
                terms, axis=0
            ) @ shares - 1

        # Where two chains share no energy, the integral of ⟨E⟩ dβ is all that is known, and it stays.
        start = cumulative_trapezoid(energies.mean(axis=1), betas, initial=0)
        free_energies = minimize(
            misfit, start, jac=True, method="L-BFGS-B", options={"ftol": 0, "gtol": 1e-5}
        ).x
        self._ln_g = np.log(self._counts) - logsumexp(exponents + free_energies[:, None], axis=0)

    def by_level(self, values: Floats) -> Floats:
        """The mean at each energy of values (chain, sample)."""
        return np.bincount(self._rank, values.ravel()) / self._counts

    def mean(self, by_level: Floats, beta: float) -> float:
        return float(softmax(self._ln_g - beta * self._levels) @ by_level)
