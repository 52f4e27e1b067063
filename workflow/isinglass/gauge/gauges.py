"""Random gauges, and which samples each of them multiplies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isinglass.gauge.results import Integers, TestSet
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples, Snapshots
from isinglass.seeds import generator


def draw_gauges(seed: int, trial: int, count: int, lattice: Lattice) -> Spins:
    """A trial's gauges (gauge, *lattice.shape). None at all is the ferromagnet: one gauge of +1 everywhere."""
    if count == 0:
        return np.ones((1, *lattice.shape), np.int8)
    signs = np.array([-1, 1], np.int8)
    return np.stack(
        [generator(seed, "gauge", trial, index).choice(signs, lattice.shape) for index in range(count)]
    )


@dataclass(frozen=True)
class Examples:
    """Ferromagnetic samples with their classes. Sample i is seen under gauge `gauge_index[i]` (Eq. 5)."""

    spins: Spins
    label: Integers
    gauge_index: Integers

    @property
    def shares(self) -> list[Integers]:
        """The positions of each gauge's samples."""
        return [np.flatnonzero(self.gauge_index == index) for index in range(self.gauge_index.max() + 1)]


def deal(chains: Sequence[Snapshots], gauges: int) -> Examples:
    """Deal each temperature's samples to the gauges in turn, so that a gauge says nothing about the class."""
    return Examples(
        spins=np.concatenate([chain.spins for chain in chains]),
        label=np.repeat(np.arange(len(chains), dtype=np.int32), [len(chain.spins) for chain in chains]),
        gauge_index=np.concatenate([np.arange(len(chain.spins)) % max(gauges, 1) for chain in chains]),
    )


def describe_test_set(samples: Sequence[IsingSamples], test: Examples) -> TestSet:
    return TestSet(
        betas=np.array([temperature.beta for temperature in samples]),
        label=test.label,
        energy=np.concatenate([temperature.test.energy for temperature in samples]),
        magnetization=np.concatenate([temperature.test.magnetization for temperature in samples]),
        gauge_index=test.gauge_index,
        lattice=samples[0].lattice,
        origin=samples[0].origin,
        autocorrelation_time=np.array([temperature.autocorrelation_time for temperature in samples]),
        has_exact_bound=samples[0].has_exact_solution,
        signs=samples[0].signs,
    )
