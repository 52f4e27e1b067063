"""The memory and time of one size's scan. The coefficients were fitted to measured runs."""

from isinglass.criticality.parameters import Scan
from isinglass.study.tasks import Needs


def _spins_mb(scan: Scan, sites: int) -> float:
    """The training samples, one temperature of the scan, and all of it packed."""
    return 1e-6 * sites * (8 * scan.train_samples + scan.samples * (2 + scan.temperatures / 8))


def outputs_mb(scan: Scan) -> float:
    return 8e-6 * (scan.trials + 2) * scan.temperatures * scan.samples


def sampling(scan: Scan, sites: int) -> Needs:
    sweeps = (scan.interval + 1) * (8 * scan.train_samples + scan.temperatures * scan.samples)
    return Needs(500 + 3 * _spins_mb(scan, sites), 3 + 2e-8 * sweeps * sites / 60)


def judging(scan: Scan, sites: int) -> Needs:
    products = scan.trials * sites * (500_000 + scan.temperatures * scan.samples)
    return Needs(
        1600 + 4 * _spins_mb(scan, sites) + 3 * outputs_mb(scan) + 6e-4 * scan.trials * sites,
        5 + 3e-9 * products / 60,
    )
