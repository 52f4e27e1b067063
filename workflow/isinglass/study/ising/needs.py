"""The memory and time of sampling. The coefficients were fitted to measured runs."""

from isinglass.study.ising.settings import IsingSettings
from isinglass.study.tasks import Needs


def spins_mb(ising: IsingSettings) -> float:
    """The samples of all temperatures, at a byte a spin."""
    return len(ising.betas) * (ising.train_samples + ising.test_samples) * ising.geometry.sites / 1e6


def sampling(ising: IsingSettings) -> Needs:
    """Allows 5 ns for each site of a whole 64-bit word and sweep, four times the slowest measured."""
    sweeps = ising.sweeps(ising.train_samples) + ising.sweeps(ising.test_samples)
    words = ising.geometry.sites / ising.size * (ising.size + 63) / 64
    directions = 1 if len(ising.geometry.steps) == 2 else 4  # a third goes through union-find whole
    return Needs(
        mem_mb=500 + 1.3 * spins_mb(ising) / len(ising.betas) + 300 * ising.geometry.sites / 1e6,
        minutes=3 + 5e-9 * sweeps * 64 * words * directions / 60,
    )


def importing(ising: IsingSettings) -> Needs:
    """The file may hold each spin in eight bytes."""
    return Needs(400 + 14 * spins_mb(ising), 3 + spins_mb(ising) / 1000)
