"""The link between the two studies: Ising snapshots as the patterns of a perceptron."""

import numpy as np
from numpy.typing import NDArray

from isinglass.dos.data.pool import Labelled
from isinglass.dos.data.recipes import Snapshots
from isinglass.dos.data.synthetic import random_signs
from isinglass.ising.sampling import sample_ising
from isinglass.seeds import generator

# Swendsen-Wang decorrelates lattices of this size within a few sweeps, even at the transition.
_INTERVAL, _THERMALIZATION = 64, 1024


def label_snapshots(spins: NDArray[np.int8], gauge: NDArray[np.int8]) -> Labelled:
    """Inputs ξ = Γ⊙σ, labelled by the sign of the generalised magnetisation Γ·ξ. So W = Γ has E = 0."""
    inputs = (gauge * spins).reshape(len(spins), -1)
    return inputs, np.sign(inputs @ gauge.ravel().astype(np.int32))


def build(recipe: Snapshots, seed: int, _source: str | None) -> Labelled:
    assert recipe.patterns is not None
    rng = generator(seed, "patterns", recipe.identity("gauge"))
    spins = sample_ising(
        size=recipe.size,
        beta=recipe.beta,
        samples=recipe.patterns,
        interval=_INTERVAL,
        thermalization=_THERMALIZATION,
        seed=int(rng.integers(2**63)),
    )
    gauge = random_signs(rng, recipe.size, recipe.size)
    return label_snapshots(spins, gauge if recipe.gauge else np.ones_like(gauge))
