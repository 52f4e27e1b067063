"""Dense networks learn to tell cold from hot, and then judge the samples across the transition."""

import numpy as np

from isinglass.criticality.results import ScanOutputs, ScanSamples
from isinglass.gauge.recipe import DENSE, Recipe
from isinglass.gauge.training import Trainings, class_probabilities
from isinglass.ising.lattice import Lattice

_STEPS, _BATCH = 600, 256
_SPINS_AT_ONCE = 1 << 27
# |m| at the transition falls faster with the size in three dimensions.
_L2_PER_SITE = {2: 1e-5, 3: 1e-6}
_GAUGES = {"ferro": 0, "gauge": 1}


def recipe_for(lattice: Lattice, examples: int, trials: int) -> Recipe:
    """The cold class needs a unit for each sign of the magnetisation; with eight, no trial misses one.

    The network learns a threshold on |m|, which the penalties make fall with the size. One that stayed put
    would be crossed where the spontaneous magnetisation equals it, below T_c.
    """
    return Recipe(
        architecture=DENSE,
        hidden_units=8,
        epochs=max(1, round(_STEPS * _BATCH / examples)),
        batch_size=_BATCH,
        block_size=trials,
        learning_rate=0.2 / lattice.sites**0.5,
        layer_rates={"hidden.bias": 0.03, "output": 0.1},
        cosine_decay=True,
        l2={"hidden": _L2_PER_SITE[lattice.dimensions] * lattice.sites, "hidden.bias": 1e-3},
    )


def judge_scan(samples: ScanSamples, trials: int, seed: int) -> ScanOutputs:
    lattice, classes = samples.cold.geometry, [samples.hot, samples.cold]
    recipe = recipe_for(lattice, sum(len(each.train.spins) for each in classes), trials)
    trainings = Trainings(classes, recipe, seed)
    blocks = [trainings.block(gauges, range(trials)) for gauges in _GAUGES.values()]
    # Each call compiles the networks anew, so it gets as many temperatures as memory allows.
    temperatures, count, _ = samples.packed.shape
    calls = min(temperatures, -(-8 * samples.packed.size // _SPINS_AT_ONCE))
    energy, magnetization, judged = [], [], []
    for part in np.array_split(np.arange(temperatures), calls):
        spins = samples.spins(part)
        energy.append(lattice.energy(spins))
        magnetization.append(lattice.magnetization(spins))
        judged.append(class_probabilities(blocks, spins)[..., 1].reshape(len(blocks), trials, -1))

    def by_temperature(arrays: list) -> np.ndarray:
        joined = np.concatenate(arrays, axis=-1)
        return joined.reshape(*joined.shape[:-1], temperatures, count)

    output = dict(zip(_GAUGES, by_temperature(judged), strict=True))
    return ScanOutputs(
        lattice.name,
        lattice.size,
        samples.temperature,
        by_temperature(energy),
        by_temperature(magnetization),
        output,
        int(seed),
    )
