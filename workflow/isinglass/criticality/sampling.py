"""The samples of one size. The scan finds the transition by itself, by refining where the spins order."""

import numpy as np

from isinglass.criticality.parameters import Scan
from isinglass.criticality.results import ScanSamples
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples, measured
from isinglass.ising.sampling import sample_ising
from isinglass.progress import progress
from isinglass.seeds import generator

TEMPERATURES_IN_CLASS = 4
_FIRST_TEMPERATURES = 5
# Swendsen-Wang forgets its start within a hundred sweeps, at the transition of the largest lattices too.
_THERMALIZATION = 1000


def sample_scan(size: int, scan: Scan, seed: int) -> ScanSamples:
    lattice, (cold, hot) = Lattice(scan.lattice, size), scan.windows

    def sample(temperature: float, count: int, purpose: str) -> Spins:
        stream = int(generator(seed, "criticality", purpose).integers(2**63))
        return sample_ising(
            size, 1 / temperature, count, scan.interval, _THERMALIZATION, stream, scan.lattice
        )

    def training_class(window: tuple[float, float]) -> IsingSamples:
        temperatures = np.linspace(*window, TEMPERATURES_IN_CLASS)
        train, test = (
            measured(np.concatenate([sample(each, count, purpose) for each in temperatures]), lattice)
            for count, purpose in ((scan.train_samples, "train"), (scan.train_samples // 16, "test"))
        )
        return IsingSamples(float(np.mean(1 / temperatures)), np.nan, train, test, lattice.name)

    packed: dict[float, np.ndarray] = {}
    order: dict[float, float] = {}
    pending = np.linspace(cold[1], hot[0], _FIRST_TEMPERATURES).tolist()
    with progress(scan.temperatures, "scanning", "temperatures") as bar:
        while len(packed) < scan.temperatures:
            temperature = pending.pop() if pending else _middle_of_largest_step(order)
            spins = sample(temperature, scan.samples, "scan")
            packed[temperature] = np.packbits(spins.reshape(len(spins), -1) > 0, axis=-1)
            order[temperature] = float(np.abs(lattice.magnetization(spins)).mean())
            bar.update()
    temperatures = sorted(packed)
    stacked = np.stack([packed[each] for each in temperatures])
    return ScanSamples(training_class(cold), training_class(hot), np.array(temperatures), stacked)


def _middle_of_largest_step(order: dict[float, float]) -> float:
    temperatures, values = np.transpose(sorted(order.items()))
    step = np.argmax(np.abs(np.diff(values)))
    return float(temperatures[step : step + 2].mean())
