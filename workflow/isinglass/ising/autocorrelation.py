"""How long a Markov chain remembers."""

import numpy as np
from numpy.typing import NDArray

from isinglass.estimates import Estimate


def autocorrelation_time(series: NDArray[np.number]) -> float:
    """τ = 1/2 + Σ ρ(t), summed up to the first t ≥ 6τ (Madras & Sokal's window).

    Several series as columns share one correlation function.
    """
    deviations = (series - series.mean(axis=0)).reshape(len(series), -1)
    if not deviations.any():
        return 0.5
    power = (np.abs(np.fft.rfft(deviations, 2 * len(series), axis=0)) ** 2).sum(axis=1)
    covariance = np.fft.irfft(power)[: len(series)]
    times = np.cumsum(covariance / covariance[0]) - 0.5
    return float(times[np.argmax(np.arange(len(series)) >= 6 * times)])


def mean_of_chain(series: NDArray[np.floating]) -> Estimate:
    """With an error that allows for correlated samples, as a short interval gives."""
    error = series.std(ddof=1) * np.sqrt(max(1, 2 * autocorrelation_time(series)) / len(series))
    return Estimate(float(series.mean()), float(error))
