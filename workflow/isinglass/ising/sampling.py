"""Markov chains of Swendsen-Wang sweeps: thermalise, take snapshots, and measure the autocorrelation."""

from __future__ import annotations

from typing import Any

import numpy as np

from isinglass.ising.autocorrelation import autocorrelation_time
from isinglass.ising.lattice import LatticeName, Spins
from isinglass.ising.packed import unpack, word_count
from isinglass.ising.parameters import SampleRequest
from isinglass.ising.results import IsingSamples, measured
from isinglass.ising.swendsen_wang import CODES, break_threshold, run_chain
from isinglass.kernels import xoshiro
from isinglass.progress import progress
from isinglass.seeds import seed_sequence

# About a tenth of a second: often enough for a progress bar and for Ctrl-C.
_SITE_UPDATES_PER_CALL = 1 << 27


class _MarkovChain:
    """Starts from all spins down, which Swendsen-Wang forgets within tens of sweeps at any temperature."""

    def __init__(self, request: SampleRequest, seed: int, name: str) -> None:
        self._lattice, self._threshold = request.geometry, break_threshold(request.beta)
        which = () if request.lattice == "square" else (request.lattice,)
        self._state = xoshiro.new_state(
            seed_sequence(seed, "ising", request.size, request.beta, name, *which)
        )
        self._words = np.zeros(word_count(self._lattice), np.uint64)
        self._sweeps_per_call = max(1, _SITE_UPDATES_PER_CALL // (64 * self._words.size))

    def snapshots(self, count: int, interval: int, activity: str) -> Spins:
        packed = np.empty((count, self._words.size), np.uint64)
        rows = max(1, self._sweeps_per_call // max(1, interval))
        whole_calls, remainder = divmod(interval, self._sweeps_per_call)
        code, size = CODES[self._lattice.name], self._lattice.size
        with progress(count * interval, activity, "sweeps") as bar:
            for start in range(0, count, rows):
                part = packed[start : start + rows]
                for sweeps in [self._sweeps_per_call] * whole_calls + [remainder]:
                    run_chain(self._words, code, size, self._threshold, self._state, sweeps, part)
                    bar.update(sweeps * len(part))
        return unpack(packed, self._lattice)


def _sample(request: SampleRequest, seed: int, name: str) -> tuple[Spins, _MarkovChain]:
    chain = _MarkovChain(request, seed, name)
    chain.snapshots(1, request.thermalization, f"thermalising the {name} chain")
    return chain.snapshots(request.samples, request.interval, f"sampling the {name} chain"), chain


def sample_ising(
    size: int,
    beta: float,
    samples: int,
    interval: int = 1024,
    thermalization: int = 65536,
    seed: int = 1,
    lattice: LatticeName = "square",
) -> Spins:
    """Snapshots (sample, row, column) of the periodic ferromagnet as int8 ±1, `interval` sweeps apart.

    `lattice` is "square", "triangular", "honeycomb" or "cubic", whose snapshots have a third axis.
    They equal the workflow's training samples for the same arguments.
    """
    request = SampleRequest.checked(
        lattice=lattice,
        size=size,
        beta=beta,
        samples=samples,
        interval=interval,
        thermalization=thermalization,
    )
    return _sample(request, seed, "train")[0]


def sample_temperature(train_samples: int, test_samples: int, seed: int, **chain: Any) -> IsingSamples:
    """Independent training and test chains. `chain` holds lattice, size, beta, interval and thermalization."""
    request = SampleRequest.checked(samples=train_samples, **chain)
    train, equilibrated = _sample(request, seed, "train")
    test, _ = _sample(SampleRequest.checked(samples=test_samples, **chain), seed, "test")
    # Snapshots lie too far apart to show any correlation, so the chain goes on and every sweep is measured.
    stretches = int(np.clip(request.sweeps(train_samples) // 2048, 16, 128))
    lattice = request.geometry
    energies = [lattice.energy(equilibrated.snapshots(128, 1, "measuring")) for _ in range(stretches)]
    time = autocorrelation_time(np.concatenate(energies))
    return IsingSamples(request.beta, time, measured(train, lattice), measured(test, lattice), lattice.name)
