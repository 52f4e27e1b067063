"""Statistical physics of neural networks: the randomized-gauge test and densities of states.

Each public name is imported on first use, so that `import isinglass` loads neither Numba nor TensorFlow.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "sample_ising": "isinglass.ising.sampling",
    "bayes_accuracy": "isinglass.ising.exact",
    "exact_thermodynamics": "isinglass.ising.exact",
    "load": "isinglass.store",
    "load_trials": "isinglass.gauge.inspection",
    "load_model": "isinglass.gauge.inspection",
    "load_dataset": "isinglass.dos.data.user",
    "density_of_states": "isinglass.dos.sampling",
    "ising_density_of_states": "isinglass.dos.sampling",
    "exact_density_of_states": "isinglass.dos.enumeration",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isinglass' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
