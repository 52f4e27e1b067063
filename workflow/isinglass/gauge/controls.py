"""Two ways to the gauge that learn nothing, scored like the networks."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse.linalg import LinearOperator, eigsh

from isinglass.gauge.comparison import compare
from isinglass.gauge.gauges import deal, draw_gauges
from isinglass.gauge.results import Floats
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples
from isinglass.seeds import generator

PRINCIPAL_COMPONENT, NEIGHBOUR_PRODUCT = "principal component", "neighbour product"
# By Student's t, three in a thousand bonds without any coupling pass for one.
_STRETCHES, _SIGNIFICANT = 10, 4


def principal_component(gauged: Spins, rng: np.random.Generator) -> Floats:
    """The leading eigenvector of ⟨σσ'⟩. The spins' mean is zero by symmetry, so nothing is subtracted."""
    data = gauged.reshape(len(gauged), -1).astype(np.float32)
    sites = data.shape[1]
    moments = LinearOperator((sites, sites), lambda vector: (data @ vector) @ data, dtype=np.float32)
    _, vectors = eigsh(moments, k=1, v0=rng.standard_normal(sites, np.float32), tol=1e-4, ncv=min(sites, 10))
    return vectors.reshape(gauged.shape[1:])


def neighbour_product(gauged: Spins, lattice: Lattice) -> Floats:
    """⟨σσ'⟩ on each bond, which has the sign of its coupling at every temperature."""
    parts = np.array_split(gauged, -(-len(gauged) // 256))
    return np.sum([lattice.bond_products(part).sum(axis=0, dtype=np.int32) for part in parts], axis=0) / len(
        gauged
    )


def coupling_signs(samples: Sequence[IsingSamples]) -> Spins:
    """The sign of each bond's mean product in the training samples, and 0 where that is lost in its noise.

    The noise comes from consecutive stretches of the chains, which allows for correlated samples.
    """
    count = min(_STRETCHES, *(len(temperature.train.spins) for temperature in samples))
    stretches = zip(*(np.array_split(temperature.train.spins, count) for temperature in samples), strict=True)
    means = np.array([neighbour_product(np.concatenate(parts), samples[0].geometry) for parts in stretches])
    mean, error = means.mean(axis=0), means.std(axis=0) / np.sqrt(max(1, count - 1))
    return (np.sign(mean) * (np.abs(mean) > _SIGNIFICANT * error)).astype(np.int8)


def _rows(
    samples: Sequence[IsingSamples], gauges: int, trials: int, seed: int
) -> Iterator[dict[str, object]]:
    train, lattice = deal([temperature.train for temperature in samples], gauges), samples[0].geometry
    # A single gauge multiplies both controls' results by itself, so every trial would score the same.
    for trial in range(1 if gauges == 1 else trials):
        patterns = draw_gauges(seed, trial, gauges, lattice)
        gauged = train.spins * patterns[train.gauge_index]
        fields = {
            PRINCIPAL_COMPONENT: principal_component(gauged, generator(seed, "Lanczos start", trial)),
            NEIGHBOUR_PRODUCT: neighbour_product(gauged, lattice),
        }
        for control, field in fields.items():
            setting = {"control": control, "gauges": gauges, "largest_beta": samples[-1].beta, "trial": trial}
            entries = lattice.sites if control == PRINCIPAL_COMPONENT else lattice.bond_count
            yield {**setting, "entries": entries, **compare(field, patterns, lattice)._asdict()}


def score_controls(samples: Sequence[IsingSamples], gauges: int, trials: int, seed: int) -> pd.DataFrame:
    """One row for each control and trial, on the training data that a network's trial of that number sees."""
    return pd.DataFrame(_rows(samples, gauges, trials, seed))
