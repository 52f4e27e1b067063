"""The probe's reading of each trial, scored against the couplings of the gauged data."""

from collections.abc import Sequence
from functools import partial

import keras
import numpy as np

from isinglass.gauge.probe import Probe
from isinglass.gauge.results import FOUND, Floats, Probes, TrainedBlock
from isinglass.ising.couplings import Diagonals, coupling_signs
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples
from isinglass.progress import progress


def share_found(field: Floats, truth: Spins) -> float:
    """A bond that the probe leaves undecided counts half, as a guess would."""
    agreement = (np.sign(field) * truth)[truth != 0]
    return float(1 + agreement.mean()) / 2 if agreement.size else np.nan


class _Reader:
    """The probe and the truth, for one kind of pairs."""

    def __init__(
        self, model: keras.Model, samples: Sequence[IsingSamples], pairs: Lattice, seed: int
    ) -> None:
        self._model, self._pairs, self.has_gradient = model, pairs, False
        self._probe, self._signs = (
            Probe(model, pairs, seed),
            coupling_signs([each.train.spins for each in samples], pairs),
        )

    def maps(self, block: TrainedBlock, position: int) -> tuple[Floats, Spins]:
        self._model.set_weights([values[position] for values in block.weights.values()])
        field, truth = self._probe(), self._signs * self._pairs.bond_products(block.gauges[position, 0])
        self.has_gradient |= field is not None
        return np.zeros(truth.shape, np.float32) if field is None else field, truth


class Prober:
    """Probes the first `trials` trials of an experiment with one gauge, one block after another.

    `model` is the trials' network, and takes the weights of each in turn.
    """

    def __init__(self, model: keras.Model, samples: Sequence[IsingSamples], trials: int, seed: int) -> None:
        self._reader_of = partial(_Reader, model, samples, seed=seed)
        self._bonds, self._trials = self._reader_of(samples[0].geometry), trials
        self._found: list[float] = []

    def read(self, block: TrainedBlock) -> None:
        if not self._found:
            self._first = block
        count = min(len(block.trial), self._trials - len(self._found))
        with progress(count, "probing", "trials") as bar:
            for position in range(count):
                self._found.append(share_found(*self._bonds.maps(block, position)))
                bar.update()

    def result(self) -> Probes:
        ranking = np.argsort(self._found[: len(self._first.trial)], kind="stable")
        shown, lattice, diagonals = int(ranking[(len(ranking) - 1) // 2]), self._first.geometry, None
        if self._found[shown] < FOUND:  # second neighbours can tell temperatures apart better than first
            reader = self._reader_of(Diagonals(lattice.name, lattice.size))
            diagonals = share_found(*reader.maps(self._first, shown))
        found = np.where(self._bonds.has_gradient, self._found, np.nan)
        return Probes(found, shown, *self._bonds.maps(self._first, shown), diagonals)
