"""The probe's reading of each trial, scored against the couplings of the gauged data."""

from collections.abc import Sequence

import keras
import numpy as np

from isinglass.gauge.couplings import coupling_signs
from isinglass.gauge.probe import Probe
from isinglass.gauge.results import Floats, Probes, TrainedBlock
from isinglass.ising.lattice import Spins
from isinglass.ising.results import IsingSamples
from isinglass.progress import progress


def share_found(field: Floats, truth: Spins) -> float:
    """A bond that the probe leaves undecided counts half, as a guess would."""
    agreement = (np.sign(field) * truth)[truth != 0]
    return float(1 + agreement.mean()) / 2 if agreement.size else np.nan


class Prober:
    """Probes the first `trials` trials of an experiment with one gauge, one block after another.

    `model` is the trials' network, and takes the weights of each in turn.
    """

    def __init__(self, model: keras.Model, samples: Sequence[IsingSamples], trials: int, seed: int) -> None:
        self._model, self._trials, self._lattice = model, trials, samples[0].geometry
        self._probe, self._signs = Probe(model, self._lattice, seed), coupling_signs(samples)
        self._found: list[float] = []
        self._first_maps: list[tuple[Floats, Spins]] = []
        self._has_gradient = False

    def read(self, block: TrainedBlock) -> None:
        gauges, is_first = block.gauges[: self._trials - len(self._found)], not self._found
        with progress(len(gauges), "probing", "trials") as bar:
            for position, (gauge,) in enumerate(gauges):
                self._model.set_weights([values[position] for values in block.weights.values()])
                field, truth = self._probe(), self._signs * self._lattice.bond_products(gauge)
                self._has_gradient |= field is not None
                field = np.zeros(truth.shape, np.float32) if field is None else field
                self._found.append(share_found(field, truth))
                if is_first:
                    self._first_maps.append((field, truth))
                bar.update()

    def result(self) -> Probes:
        count = len(self._first_maps)
        shown = int(np.argsort(self._found[:count], kind="stable")[count // 2])
        return Probes(np.where(self._has_gradient, self._found, np.nan), shown, *self._first_maps[shown])
