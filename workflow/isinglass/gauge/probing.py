"""The probe's reading of each trial, scored against the couplings of the gauged data."""

from collections.abc import Iterable, Sequence

import numpy as np

from isinglass.gauge.controls import coupling_signs
from isinglass.gauge.networks import build_network
from isinglass.gauge.probe import Probe
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.results import Floats, Probes, TrainedBlock
from isinglass.gauge.user_code import Builder
from isinglass.ising.lattice import Spins
from isinglass.ising.results import IsingSamples
from isinglass.progress import progress


def share_found(field: Floats, truth: Spins) -> float:
    """A bond that the probe leaves undecided counts half, as a guess would."""
    agreement = (np.sign(field) * truth)[truth != 0]
    return float(1 + agreement.mean()) / 2 if agreement.size else np.nan


def probe_trials(
    blocks: Iterable[TrainedBlock],
    samples: Sequence[IsingSamples],
    recipe: Recipe,
    trials: int,
    seed: int,
    build: Builder | None = None,
) -> Probes:
    """Probe the first `trials` trials of an experiment with one gauge. Only one block is held at a time."""
    lattice, signs = samples[0].geometry, coupling_signs(samples)
    model = build_network(recipe, lattice, len(samples), build)
    probe, has_gradient = Probe(model, lattice, seed), False
    found: list[float] = []
    maps: list[tuple[Floats, Spins]] = []
    with progress(trials, "probing", "trials") as bar:
        for number, block in enumerate(blocks):
            for position, (gauge,) in enumerate(block.gauges[: trials - len(found)]):
                model.set_weights([values[position] for values in block.weights.values()])
                field, truth = probe(), signs * lattice.bond_products(gauge)
                has_gradient |= field is not None
                field = np.zeros(truth.shape, np.float32) if field is None else field
                found.append(share_found(field, truth))
                if number == 0:
                    maps.append((field, truth))
                bar.update()
    shown = int(np.argsort(found[: len(maps)], kind="stable")[len(maps) // 2])
    return Probes(np.where(has_gradient, found, np.nan), shown, *maps[shown])
