"""The memory and time of sampling. The coefficients were fitted to measured runs."""

from isinglass.study.ising.settings import IsingSettings
from isinglass.study.tasks import Needs


def spins_mb(ising: IsingSettings) -> float:
    """The samples of all temperatures, at a byte a spin."""
    return len(ising.betas) * (ising.train_samples + ising.test_samples) * ising.size**2 / 1e6


def sampling(ising: IsingSettings) -> Needs:
    """Allows 5 ns for each site of a whole 64-bit word and sweep, four times the slowest measured."""
    sweeps = ising.sweeps(ising.train_samples) + ising.sweeps(ising.test_samples)
    return Needs(
        mem_mb=500 + 1.3 * spins_mb(ising) / len(ising.betas) + 300 * ising.size**2 / 1e6,
        minutes=3 + 5e-9 * sweeps * ising.size * (ising.size + 63) / 60,
    )
