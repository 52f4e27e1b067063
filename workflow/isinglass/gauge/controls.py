"""Two ways to the gauge that learn nothing, scored like the networks."""

from collections.abc import Iterator, Sequence

import pandas as pd

from isinglass.gauge.comparison import compare
from isinglass.gauge.gauges import deal, describe_test_set, draw_gauges
from isinglass.ising.couplings import neighbour_product, principal_component
from isinglass.ising.results import IsingSamples
from isinglass.seeds import generator

PRINCIPAL_COMPONENT, NEIGHBOUR_PRODUCT = "principal component", "neighbour product"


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
            yield {
                **setting,
                "entries": entries,
                **compare(field, patterns, lattice, samples[0].signs)._asdict(),
            }


def score_controls(samples: Sequence[IsingSamples], gauges: int, trials: int, seed: int) -> pd.DataFrame:
    """One row for each control and trial, on the training data that a network's trial of that number sees."""
    test = describe_test_set(samples, deal([temperature.test for temperature in samples], gauges))
    return pd.DataFrame(_rows(samples, gauges, trials, seed)).assign(**test.setting(samples[0].size, seed))
