"""The whole gauge test in one call, by the same steps as the workflow's rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numpy.typing import ArrayLike

from isinglass.data.snapshots import checked_snapshots
from isinglass.gauge.backend import require_tensorflow
from isinglass.gauge.defaults import NetworkSettings
from isinglass.gauge.results import TrainedBlock
from isinglass.gauge.scoring import score
from isinglass.gauge.user_code import Builder, builder_in
from isinglass.gauge.verdict import GaugeTest, judge
from isinglass.ising.lattice import LatticeName
from isinglass.ising.snapshots import split_snapshots
from isinglass.seeds import seed_sequence

_WIDEST_BLOCK = 128


def gauge_test(
    network: str | Builder,
    spins: ArrayLike,
    betas: ArrayLike,
    trials: int = 8,
    seed: int = 1,
    lattice: LatticeName = "square",
    **recipe: Any,
) -> GaugeTest:
    """Train a network to tell temperatures apart, with and without a random gauge, and see if it found it.

    Args:
        network: "dense", "convolutional", or a function `build(size, classes)` that returns a new Keras model.
        spins: Snapshots of ±1 or 0/1. The last sixth of each temperature's rows is for testing.
        betas: The inverse temperature of each snapshot.
        trials: Trainings without a gauge, and as many with a new one each.
        seed: Fixes the gauges, the initial weights and the batches.
        lattice: "square", "triangular", "honeycomb" or "cubic".
        recipe: The keys of a network in the config: `epochs`, `batch_size`, `learning_rate`, `beta_2`,
            `cosine_decay`, `l2_ramp`, `block_size`, `hidden_units` and `filters`; and, as dicts by layer such
            as {"hidden": 0.1}, `l2`, `layer_rates` and `warmup`.
    """
    name, architecture = _names(network)
    written = NetworkSettings.checked(architecture=architecture, trials=trials, **recipe)
    count = written.trials or trials
    if written.block_size is None:  # as few blocks as may be, and no trial that is not asked for
        written = written.model_copy(update={"block_size": -(-count // -(-count // _WIDEST_BLOCK))})
    seed_sequence(seed)  # refuses a bad seed before any work
    samples = split_snapshots(*checked_snapshots(spins, betas, lattice), lattice, "arrays in memory")
    geometry = samples[0].geometry
    complete = written.completed(geometry.sites, sum(len(each.train.spins) for each in samples), count)

    require_tensorflow()  # it is slow to import, so bad arguments are refused first
    from isinglass.gauge.networks import build_network
    from isinglass.gauge.probing import Prober
    from isinglass.gauge.training import Trainings

    build = network if callable(network) else builder_in(complete.source, complete)
    model = build_network(complete, geometry, len(samples), build)
    prober, trainings = Prober(model, samples, count, seed), Trainings(samples, complete, seed, build)

    def blocks(gauges: int) -> Iterator[TrainedBlock]:
        for block in range(complete.blocks(count)):
            trained = trainings.block(gauges, complete.trials_in(block))
            if gauges:
                prober.read(trained)
            yield trained

    ferro, gauge = score(blocks(0), count), score(blocks(1), count)
    return judge(name, model.count_params(), ferro, gauge, prober.result())


def _names(network: str | Builder) -> tuple[str, str]:
    """What the network is called, and its architecture as a recipe spells it."""
    if isinstance(network, str):
        return network, network
    if not callable(network) or hasattr(network, "trainable_weights"):
        raise ValueError(
            'network must be "dense", "convolutional" or a function build(size, classes) that returns a new '
            f"model for each trial, not a {type(network).__name__}"
        )
    name = getattr(network, "__name__", "")
    name = name if name.isidentifier() else "build"
    return name, f"{getattr(network, '__module__', None) or '__main__'}.py:{name}"
