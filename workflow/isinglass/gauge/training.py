"""A block of seeded trials, from samples to stored result."""

from collections.abc import Iterator, Mapping, Sequence

import keras
import numpy as np

from isinglass.gauge.ensemble import Ensemble
from isinglass.gauge.gauges import deal, describe_test_set, draw_gauges
from isinglass.gauge.networks import build_network, named_weights
from isinglass.gauge.plain import PlainTrial
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.results import Floats, Retries, Scores, TrainedBlock
from isinglass.gauge.trainer import Learner, Trainer, batch_order, evaluate
from isinglass.gauge.user_code import Builder
from isinglass.ising.lattice import Spins
from isinglass.ising.results import IsingSamples
from isinglass.progress import progress
from isinglass.seeds import generator


def initial_weights(
    shapes: Mapping[str, tuple[int, ...]], rngs: Sequence[np.random.Generator]
) -> dict[str, Floats]:
    """Keras's defaults, Glorot-uniform kernels and zero biases, with one stream for each trial."""
    weights = {}
    for name, shape in shapes.items():
        limit = np.sqrt(6 / (np.prod(shape[:-2]) * sum(shape[-2:]))) if name.endswith("kernel") else 0.0
        weights[name] = np.stack([rng.uniform(-limit, limit, shape).astype(np.float32) for rng in rngs])
    return weights


def _learners(
    recipe: Recipe, classes: int, gauges: Spins, rngs: list[np.random.Generator], build: Builder | None
) -> Iterator[Learner]:
    """The paper's networks as one ensemble; a user's as one Keras model after another."""
    size = gauges.shape[-1]
    if recipe.source is None:
        shapes = {
            name: weight.shape for name, weight in named_weights(build_network(recipe, size, classes)).items()
        }
        yield Ensemble(initial_weights(shapes, rngs), gauges)
        return
    for own_gauges, rng in zip(gauges, rngs, strict=True):
        keras.backend.clear_session()  # unnamed layers then get the same names in every trial
        keras.utils.set_random_seed(int(rng.integers(2**31)))
        yield PlainTrial(build_network(recipe, size, classes, build), own_gauges)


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

    Another `attempt` keeps the gauges and draws new initial weights. The trials share one batch order.
    """
    train = deal([temperature.train for temperature in samples], gauges)
    test = deal([temperature.test for temperature in samples], gauges)
    patterns = np.stack([draw_gauges(seed, trial, gauges, samples[0].size) for trial in trials])
    rngs = [generator(seed, "initial weights", gauges, trial, attempt) for trial in trials]

    weights, losses, evaluations = [], [], []
    with progress(len(trials) * recipe.epochs, "training", "trial epochs") as bar:
        for learner in _learners(recipe, len(samples), patterns, rngs, build):
            trainer, curve = Trainer(learner, train, recipe), []
            for batches in batch_order(
                train, recipe, generator(seed, "batch order", gauges, trials[0], attempt)
            ):
                curve.append(trainer.run_epoch(batches))
                bar.update(learner.trials)
            losses.append(np.stack(curve, axis=1))
            weights.append(learner.plain_weights())
            evaluations.append(evaluate(learner, test))

    return TrainedBlock(
        architecture=recipe.architecture,
        trial=np.array(trials),
        gauges=patterns,
        weights={name: np.concatenate([part[name] for part in weights]) for name in weights[0]},
        loss=np.concatenate(losses),
        prediction=np.concatenate([prediction for _, prediction in evaluations]),
        test=describe_test_set(samples, test),
        hidden_input=evaluations[0][0],
    )


def retry_failures(samples: Sequence[IsingSamples], recipe: Recipe, scores: Scores, seed: int) -> Retries:
    """Up to a block of the gauges that were not reconstructed, once more from new initial weights."""
    failed = scores.trial[scores.wrong > 0]
    again = failed[: recipe.block_size].tolist()
    block = train_block(samples, recipe, 1, again, seed, attempt=1) if again else None
    return Retries(len(failed), scores.wrong[again], block)
