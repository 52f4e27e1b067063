"""The link between the two studies: Ising snapshots as the patterns of a perceptron."""

import numpy as np
from numpy.typing import NDArray

from isinglass.data.labelled import Labelled
from isinglass.dos.patterns.problem import Problem
from isinglass.dos.sweeps.specs import IsingPatterns
from isinglass.ising.sampling import sample_ising
from isinglass.seeds import generator, random_signs

# Swendsen-Wang decorrelates lattices of this size within a few sweeps, even at the transition.
_INTERVAL, _THERMALIZATION = 64, 1024


def label_snapshots(spins: NDArray[np.int8], gauge: NDArray[np.int8]) -> Labelled:
    """Inputs ξ = Γ⊙σ, labelled by the sign of the generalised magnetisation Γ·ξ. So W = Γ has E = 0."""
    inputs = (gauge * spins).reshape(len(spins), -1)
    return inputs, np.sign(inputs @ gauge.ravel().astype(np.int32))


def build(spec: IsingPatterns, seed: int, _source: str | None) -> Problem:
    assert spec.patterns is not None
    rng = generator(seed, "patterns", spec.identity("gauge"))
    spins = sample_ising(
        size=spec.size,
        beta=spec.beta,
        samples=spec.patterns + spec.test_patterns,
        interval=_INTERVAL,
        thermalization=_THERMALIZATION,
        seed=int(rng.integers(2**63)),
    )
    gauge = random_signs(rng, spec.size, spec.size)
    gauge = gauge if spec.gauge else np.ones_like(gauge)
    test = label_snapshots(spins[spec.patterns :], gauge) if spec.test_patterns else None
    return Problem(*label_snapshots(spins[: spec.patterns], gauge), test, teacher=gauge.ravel())
