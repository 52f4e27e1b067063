"""Markov chains of Swendsen-Wang sweeps: thermalise, take snapshots, and measure the autocorrelation."""

import numpy as np

from isinglass.ising.autocorrelation import autocorrelation_time
from isinglass.ising.lattice import Spins, energy, magnetization
from isinglass.ising.parameters import SampleRequest
from isinglass.ising.results import IsingSamples, Snapshots
from isinglass.ising.swendsen_wang import break_threshold, run_chain, unpack, word_count
from isinglass.kernels import xoshiro
from isinglass.progress import progress
from isinglass.seeds import seed_sequence

# About a tenth of a second: often enough for a progress bar and for Ctrl-C.
_SITE_UPDATES_PER_CALL = 1 << 27


class _MarkovChain:
    """Starts from all spins down, which Swendsen-Wang forgets within tens of sweeps at any temperature."""

    def __init__(self, request: SampleRequest, seed: int, name: str) -> None:
        self._size, self._threshold = request.size, break_threshold(request.beta)
        self._state = xoshiro.new_state(seed_sequence(seed, "ising", request.size, request.beta, name))
        self._lattice = np.zeros(word_count(request.size), np.uint64)
        self._sweeps_per_call = max(1, _SITE_UPDATES_PER_CALL // (64 * self._lattice.size))

    def snapshots(self, count: int, interval: int, activity: str) -> Spins:
        packed = np.empty((count, self._lattice.size), np.uint64)
        rows = max(1, self._sweeps_per_call // max(1, interval))
        whole_calls, remainder = divmod(interval, self._sweeps_per_call)
        with progress(count * interval, activity, "sweeps") as bar:
            for start in range(0, count, rows):
                part = packed[start : start + rows]
                for sweeps in [self._sweeps_per_call] * whole_calls + [remainder]:
                    run_chain(self._lattice, self._size, self._threshold, self._state, sweeps, part)
                    bar.update(sweeps * len(part))
        return unpack(packed, self._size)


def _sample(request: SampleRequest, seed: int, name: str) -> tuple[Spins, _MarkovChain]:
    chain = _MarkovChain(request, seed, name)
    chain.snapshots(1, request.thermalization, f"thermalising the {name} chain")
    return chain.snapshots(request.samples, request.interval, f"sampling the {name} chain"), chain


def sample_ising(
    size: int, beta: float, samples: int, interval: int = 1024, thermalization: int = 65536, seed: int = 1
) -> Spins:
    """Snapshots (sample, row, column) of the periodic ferromagnet as int8 ±1, `interval` sweeps apart.

    They equal the workflow's training samples for the same arguments.
    """
    request = SampleRequest.checked(
        size=size, beta=beta, samples=samples, interval=interval, thermalization=thermalization
    )
    return _sample(request, seed, "train")[0]


def sample_temperature(train_samples: int, test_samples: int, seed: int, **chain: float) -> IsingSamples:
    """Independent training and test chains. `chain` holds size, beta, interval and thermalization."""
    request = SampleRequest.checked(samples=train_samples, **chain)
    train, equilibrated = _sample(request, seed, "train")
    test, _ = _sample(SampleRequest.checked(samples=test_samples, **chain), seed, "test")
    # Snapshots lie too far apart to show any correlation, so the chain goes on and every sweep is measured.
    stretches = int(np.clip(request.sweeps(train_samples) // 2048, 16, 128))
    energies = np.concatenate([energy(equilibrated.snapshots(128, 1, "measuring")) for _ in range(stretches)])
    return IsingSamples(
        request.beta,
        autocorrelation_time(energies),
        *(Snapshots(spins, energy(spins), magnetization(spins)) for spins in (train, test)),
    )
