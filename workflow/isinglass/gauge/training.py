"""A block of seeded trials, from samples to stored result."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np

from isinglass.gauge.ensemble import Ensemble
from isinglass.gauge.gauges import Examples, deal, describe_test_set, draw_gauges
from isinglass.gauge.networks import build_network, fresh_network, named_weights
from isinglass.gauge.plain import PlainTrial
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.results import Floats, Integers, Retries, Scores, TrainedBlock
from isinglass.gauge.trainer import Evaluator, Trainer, batch_order
from isinglass.gauge.user_code import Builder, builder_in
from isinglass.ising.lattice import Spins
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


def _predicted_class(logits: Floats) -> Integers:
    """All logits of a wide block would take gigabytes where there are many temperatures."""
    return logits.argmax(axis=1, keepdims=True).astype(np.uint8)


class _Bench:
    """A learner with its compiled training and evaluation, which serve one group of trials after another."""

    def __init__(
        self, learner: Ensemble | PlainTrial, train: Examples, test: Examples, recipe: Recipe
    ) -> None:
        self.learner, self.trainer, self.evaluate = (
            learner,
            Trainer(learner, train, recipe),
            Evaluator(learner, test),
        )


class Trainings:
    """Trains blocks of one network on one set of samples. Blocks of the same shape share a compilation."""

    def __init__(
        self, samples: Sequence[IsingSamples], recipe: Recipe, seed: int, build: Builder | None = None
    ) -> None:
        self._samples, self._lattice, self._recipe, self._seed = samples, samples[0].geometry, recipe, seed
        self._build = build or builder_in(recipe.source, recipe)
        self._model = build_network(recipe, self._lattice, len(samples), self._build)
        self._bench: _Bench | None = None
        self._bench_shape: tuple[int, ...] = ()

    def block(self, gauges: int, trials: Sequence[int], attempt: int = 0) -> TrainedBlock:
        """Train the numbered trials under `gauges` random gauges each, 0 being the ferromagnet.

        Another `attempt` keeps the gauges and draws new initial weights. A trial has the same order of
        batches on the ferromagnet and under one gauge, so that the order's luck cancels in the drop.
        """
        recipe, seed = self._recipe, self._seed
        train = deal([temperature.train for temperature in self._samples], gauges)
        test = deal([temperature.test for temperature in self._samples], gauges)
        numbers, groups = np.array(trials), _groups(recipe, trials, attempt)
        patterns = np.stack([draw_gauges(seed, trial, gauges, self._lattice) for trial in trials])

        weights, losses, hidden, predictions = [], [], [], []
        activity = f"training with {gauges or 'no'} gauge{'s' * (gauges > 1)}"
        with progress(groups.size * recipe.epochs, activity, "trial epochs") as bar:
            for group in groups:
                rngs = [
                    generator(seed, "initial weights", gauges, trial, attempt) for trial in numbers[group]
                ]
                bench, curve = self._set_up(patterns[group], rngs, train, test), []
                for batches in batch_order(
                    train, recipe, generator(seed, "batch order", numbers[group[0]], attempt)
                ):
                    curve.append(bench.trainer.run_epoch(batches))
                    bar.update(len(group))
                inputs, predicted = bench.evaluate(_predicted_class)
                losses.append(np.stack(curve, axis=1))
                weights.append(bench.learner.plain_weights())
                hidden.append(inputs)
                predictions.append(predicted[..., 0])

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
            test=describe_test_set(self._samples, test),
            hidden_input=None if hidden[0] is None else by_trial(hidden),
            order=np.resize(numbers[groups[:, 0]], len(trials)),
            seed=seed,
        )

    def _set_up(
        self, gauges: Spins, rngs: list[np.random.Generator], train: Examples, test: Examples
    ) -> _Bench:
        """At the start of a group of trials, given their gauges and the streams of their initial weights."""
        start: Any
        if self._build:
            start = fresh_network(
                self._build, self._lattice, len(self._samples), int(rngs[0].integers(2**31))
            )
        else:
            start = initial_weights(
                {name: each.shape for name, each in named_weights(self._model).items()}, rngs
            )
        if self._bench is None or self._bench_shape != gauges.shape:
            learner = PlainTrial(self._model, gauges) if self._build else Ensemble(start, gauges)
            self._bench, self._bench_shape = _Bench(learner, train, test, self._recipe), gauges.shape
        self._bench.learner.restart(start, gauges)
        self._bench.trainer.restart()
        return self._bench


def class_probabilities(blocks: Sequence[TrainedBlock], spins: Spins) -> Floats:
    """What the blocks' trials, of one of the paper's networks, make of further samples: (trial, sample, class).

    `spins` are the ferromagnet's, and each trial sees them under its own first gauge.
    """
    weights = {name: np.concatenate([block.weights[name] for block in blocks]) for name in blocks[0].weights}
    ensemble = Ensemble(weights, np.concatenate([block.gauges[:, :1] for block in blocks]))
    everywhere = np.zeros(len(spins), np.int32)
    _, logits = Evaluator(ensemble, Examples(spins, everywhere, everywhere))()
    return keras.ops.softmax(logits).numpy()


def retry_failures(samples: Sequence[IsingSamples], recipe: Recipe, scores: Scores, seed: int) -> Retries:
    """Up to a block of the gauges that were not reconstructed, once more from new initial weights."""
    failed = scores.trial[scores.wrong > 0]
    again = failed[: recipe.block_size].tolist()
    block = Trainings(samples, recipe, seed).block(1, again, attempt=1) if again else None
    return Retries(len(failed), scores.wrong[again], block)
