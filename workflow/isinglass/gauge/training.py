"""A block of seeded trials, from samples to stored result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import keras
import numpy as np

from isinglass.gauge.ensemble import Ensemble
from isinglass.gauge.gauges import Examples, deal, describe_test_set, draw_gauges
from isinglass.gauge.networks import build_network, fresh_network, named_weights
from isinglass.gauge.plain import PlainTrial
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.results import Floats, Integers, Retries, Scores, TrainedBlock
from isinglass.gauge.trainer import Evaluator, Learner, Trainer, batch_order
from isinglass.gauge.user_code import Builder, builder_in
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples
from isinglass.progress import progress
from isinglass.seeds import generator

ORDERS_IN_FIRST_BLOCK = 4


def initial_weights(
    shapes: Mapping[str, tuple[int, ...]], rngs: Sequence[np.random.Generator]
) -> dict[str, Floats]:
    """Keras's defaults, Glorot-uniform kernels and zero biases, with one stream for each trial."""
    weights = {}
    for name, shape in shapes.items():
        limit = np.sqrt(6 / (np.prod(shape[:-2]) * sum(shape[-2:]))) if name.endswith("kernel") else 0.0
        weights[name] = np.stack([rng.uniform(-limit, limit, shape).astype(np.float32) for rng in rngs])
    return weights


def _groups(recipe: Recipe, trials: Sequence[int], attempt: int) -> Integers:
    """Positions in the block, with a row for each group that is trained together, in one order of batches.

    Trials that share an order are alike, so an error needs several orders, and the first block supplies
    them however few trials are scored. The groups have one width: the last ones may repeat a trial.
    """
    if recipe.source:
        count = len(trials)
    else:
        count = min(ORDERS_IN_FIRST_BLOCK, len(trials)) if trials[0] == attempt == 0 else 1
    return np.resize(np.arange(len(trials)), (-(-len(trials) // count), count)).T


Start = tuple[Spins, list[np.random.Generator]]  # a group's gauges, and the streams of its initial weights


def _learners(
    recipe: Recipe, lattice: Lattice, classes: int, starts: list[Start], build: Builder | None
) -> Iterator[Learner]:
    """One learner, so that it is traced once, set to each group's start in turn."""
    build = build or builder_in(recipe.source, recipe)
    model = build_network(recipe, lattice, classes, build)
    if build:
        plain = PlainTrial(model, starts[0][0][0])
        for (gauges,), (rng,) in starts:
            plain.restart(fresh_network(build, lattice, classes, int(rng.integers(2**31))), gauges)
            yield plain
        return
    shapes = {name: weight.shape for name, weight in named_weights(model).items()}
    (gauges, rngs), *later = starts
    yield (ensemble := Ensemble(initial_weights(shapes, rngs), gauges))
    for gauges, rngs in later:
        ensemble.restart(initial_weights(shapes, rngs), gauges)
        yield ensemble


def train_block(
    samples: Sequence[IsingSamples],
    recipe: Recipe,
    gauges: int,
    trials: Sequence[int],
    seed: int,
    attempt: int = 0,
    build: Builder | None = None,
) -> TrainedBlock:
    """Train the numbered trials under `gauges` random gauges each, 0 being the ferromagnet.

    Another `attempt` keeps the gauges and draws new initial weights. A trial has the same order of
    batches on the ferromagnet and under one gauge, so that the order's luck cancels in the drop.
    """
    train = deal([temperature.train for temperature in samples], gauges)
    test = deal([temperature.test for temperature in samples], gauges)
    lattice, numbers, groups = samples[0].geometry, np.array(trials), _groups(recipe, trials, attempt)
    patterns = np.stack([draw_gauges(seed, trial, gauges, lattice) for trial in trials])
    starts = [
        (patterns[group], [generator(seed, "initial weights", gauges, n, attempt) for n in numbers[group]])
        for group in groups
    ]

    weights, losses, hidden, predictions = [], [], [], []
    activity = f"training with {gauges or 'no'} gauge{'s' * (gauges > 1)}"
    with progress(groups.size * recipe.epochs, activity, "trial epochs") as bar:
        learners = _learners(recipe, lattice, len(samples), starts, build)
        for order, learner in zip(numbers[groups[:, 0]], learners, strict=True):
            if order == trials[0]:
                trainer, evaluate = Trainer(learner, train, recipe), Evaluator(learner, test)
            trainer.restart()
            curve = []
            for batches in batch_order(train, recipe, generator(seed, "batch order", order, attempt)):
                curve.append(trainer.run_epoch(batches))
                bar.update(learner.trials)
            inputs, logits = evaluate()
            losses.append(np.stack(curve, axis=1))
            weights.append(learner.plain_weights())
            hidden.append(inputs)
            predictions.append(logits.argmax(axis=-1).astype(np.uint8))

    def by_trial(parts: Sequence[Any]) -> Any:
        """The groups' arrays, dealt back into the order of the trials."""
        return np.stack(parts, axis=1).reshape(-1, *parts[0].shape[1:])[: len(trials)]

    return TrainedBlock(
        architecture=recipe.architecture,
        trial=numbers,
        gauges=patterns,
        weights={name: by_trial([part[name] for part in weights]) for name in weights[0]},
        loss=by_trial(losses),
        prediction=by_trial(predictions),
        test=describe_test_set(samples, test),
        hidden_input=None if hidden[0] is None else by_trial(hidden),
        order=np.resize(numbers[groups[:, 0]], len(trials)),
        seed=seed,
    )


def class_probabilities(block: TrainedBlock, spins: Spins) -> Floats:
    """What each trial of one of the paper's networks makes of further samples, as (trial, sample, class).

    `spins` are the ferromagnet's, and each trial sees them under its own first gauge.
    """
    everywhere = np.zeros(len(spins), np.int32)
    ensemble = Ensemble(block.weights, block.gauges[:, :1])
    _, logits = Evaluator(ensemble, Examples(spins, everywhere, everywhere))()
    return keras.ops.softmax(logits).numpy()


def retry_failures(samples: Sequence[IsingSamples], recipe: Recipe, scores: Scores, seed: int) -> Retries:
    """Up to a block of the gauges that were not reconstructed, once more from new initial weights."""
    failed = scores.trial[scores.wrong > 0]
    again = failed[: recipe.block_size].tolist()
    block = train_block(samples, recipe, 1, again, seed, attempt=1) if again else None
    return Retries(len(failed), scores.wrong[again], block)
