"""The exact solution of the finite periodic lattice (Kaufman 1949), and the Bayes bound that follows.

With x = exp(-2β), Z is exp(2βN) times a polynomial Q(x) whose coefficient of x^k counts the states with
k unsatisfied bonds. Q on a circle in the complex plane is the characteristic function of k, so one FFT
gives the whole distribution of the energy in double precision.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.parameters import Classes

Complex = NDArray[np.complex128]


class Thermodynamics(NamedTuple):
    """Per site: the mean energy, and the specific heat β² Var(E) / N."""

    energy: float
    specific_heat: float


def _ln_polynomial(size: int, x: Complex) -> Complex:
    """ln Q(x). Modes of opposite momentum are multiplied first, which removes every branch cut."""
    gap = 2 * x * (1 - x * x)
    # The modes of momentum 0 and π have no partner; these are the roots of their two eigenvalues.
    unpaired = {0: (1 - x, x * (1 + x)), size: (1 + x, x * (1 - x))}
    # Kaufman's four products: over even and odd modes, of hyperbolic cosines and sines.
    ln_products = np.zeros((2, 2, len(x)), complex)
    signs = np.array([[1.0], [-1.0]])
    for mode in range(size + 1):
        if mode in unpaired:
            first, second = unpaired[mode]
            larger = np.where(abs(first) >= abs(second), first, second)
            scale, factor = (
                np.sqrt(2) * larger,
                _power(first / larger, size) + signs * _power(second / larger, size),
            )
        else:
            mean = (1 + x * x) ** 2 - gap * np.cos(np.pi * mode / size)
            root = np.sqrt((mean - gap) * (mean + gap))
            scale = np.where(abs(mean + root) >= abs(mean - root), mean + root, mean - root)
            factor = (1 + signs * _power(gap / scale, size)) ** 2
        ln_products[mode % 2] += size * np.log(scale) + np.log(np.where(factor == 0, 1e-300, factor))
    peak = ln_products.real.max(axis=(0, 1))
    total = np.exp(ln_products - peak).sum(axis=(0, 1))
    return np.log(np.where(total == 0, 1e-300, total)) + peak - (1 + size**2 / 2) * np.log(2)


def _power(base: Complex, exponent: int) -> Complex:
    return abs(base) ** exponent * np.exp(1j * exponent * np.angle(base))


def energy_distribution(size: int, beta: float) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The total energies with any appreciable weight at β, and their probabilities."""
    sites, x = size**2, np.exp(-2.0 * beta)
    # The energy is -2N + 4j. Even at the transition j has a standard deviation under 1.1 L.
    width = min(sites + 1, 24 * size + 64)
    nudge = 1 / sites
    centre = np.angle(np.exp(np.diff(_ln_polynomial(size, x * np.exp([0, 0.5j * nudge])))[0])) / nudge
    levels = int(np.clip(round(centre) - width // 2, 0, sites + 1 - width)) + np.arange(width)
    ln_q = _ln_polynomial(size, x * np.exp(-1j * np.pi * np.arange(width // 2 + 1) / width))
    probability = np.fft.irfft(np.exp(ln_q - ln_q[0]), width)[levels % width]
    significant = probability > 1e-16 * sites  # the rounding error of ln Q grows with N
    return 4 * levels[significant] - 2 * sites, probability[significant] / probability[significant].sum()


def exact_thermodynamics(size: int, beta: float) -> Thermodynamics:
    """Energy and specific heat per site of the L×L periodic ferromagnet."""
    checked = Classes.checked(size=size, betas=[beta])
    size, (beta,) = checked.size, checked.betas
    energies, probability = energy_distribution(size, beta)
    mean = probability @ energies
    return Thermodynamics(
        float(mean / size**2), float(beta**2 * probability @ (energies - mean) ** 2 / size**2)
    )


def bayes_accuracy(size: int, betas: Sequence[float]) -> float:
    """The best accuracy with which any classifier can tell equally likely temperatures from one snapshot.

    A snapshot's probability depends on β only through its energy, so the bound is Σ_E max_β P(E|β) / classes.
    """
    classes = Classes.checked(size=size, betas=betas)
    best = np.zeros(classes.size**2 + 1)
    for beta in classes.betas:
        energies, probability = energy_distribution(classes.size, beta)
        np.maximum.at(best, (energies + 2 * classes.size**2) // 4, probability)
    return float(best.sum() / len(classes.betas))
