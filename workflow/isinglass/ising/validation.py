"""What samples measure, and the same beside the exact solution."""

import numpy as np

from isinglass.estimates import Estimate, as_columns
from isinglass.ising.autocorrelation import mean_of_chain
from isinglass.ising.exact import exact_thermodynamics
from isinglass.ising.results import IsingSamples


def thermodynamics(samples: IsingSamples) -> dict[str, Estimate]:
    """The energy and the specific heat per site."""
    sites = samples.geometry.sites
    energies = np.concatenate([samples.train.energy, samples.test.energy]).astype(float)
    fluctuations = (energies - energies.mean()) ** 2 * len(energies) / (len(energies) - 1)
    return {
        "energy": mean_of_chain(energies / sites),
        "specific_heat": mean_of_chain(samples.beta**2 * fluctuations / sites),
    }


def observed(samples: IsingSamples) -> dict[str, float | str]:
    """A table's row for one temperature."""
    magnetization = np.abs(np.concatenate([samples.train.magnetization, samples.test.magnetization]))
    return {
        "origin": samples.origin,
        "lattice": samples.lattice,
        "size": samples.size,
        "beta": samples.beta,
        "train_samples": len(samples.train.spins),
        "test_samples": len(samples.test.spins),
        "autocorrelation_time": samples.autocorrelation_time,
        **as_columns(thermodynamics(samples) | {"magnetization": mean_of_chain(magnetization)}),
    }


def beside_exact(samples: IsingSamples) -> dict[str, float]:
    """A table's row for one temperature."""
    row = {"size": samples.size, "beta": samples.beta, "autocorrelation_time": samples.autocorrelation_time}
    exact = exact_thermodynamics(samples.size, samples.beta)._asdict()
    for name, estimate in thermodynamics(samples).items():
        row |= as_columns({name: estimate}) | {f"{name}_exact": exact[name]}
    return row
