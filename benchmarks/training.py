"""A block of trials as one ensemble, against the plain Keras network trained one `fit` at a time.

Both sides train the default recipe's network at its batch size on 18,000 snapshots with L=64, shuffled
anew in every epoch, and neither pays for compilation. `fit` gets the fastest of several settings.
"""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path

import measure

# isort: split
import keras
import numpy as np
import tensorflow as tf
import yaml

from isinglass.gauge.ensemble import Ensemble
from isinglass.gauge.gauges import Examples, draw_gauges
from isinglass.gauge.networks import build_network, named_weights
from isinglass.gauge.recipe import Recipe
from isinglass.gauge.trainer import Trainer, batch_order, steps_per_epoch
from isinglass.gauge.training import initial_weights
from isinglass.ising.lattice import Lattice
from isinglass.study.config import Study

LATTICE, CLASSES, SAMPLES = Lattice("square", 64), 9, 18_000


def ensemble_epoch(recipe: Recipe, examples: Examples) -> Callable[[], object]:
    rng, trials = np.random.default_rng(1), range(recipe.block_size)
    shapes = {
        name: weight.shape for name, weight in named_weights(build_network(recipe, LATTICE, CLASSES)).items()
    }
    gauges = np.stack([draw_gauges(1, trial, 1, LATTICE) for trial in trials])
    trainer = Trainer(Ensemble(initial_weights(shapes, [rng] * len(trials)), gauges), examples, recipe)
    return lambda: trainer.run_epoch(next(batch_order(examples, recipe, rng)))


def fit_epochs(
    recipe: Recipe, examples: Examples, jit: bool, unroll: int, feed: str
) -> Callable[[int], object]:
    model = build_network(recipe, LATTICE, CLASSES)
    for layer, strength in recipe.l2.items():
        model.get_layer(layer).kernel.regularizer = keras.regularizers.L2(strength)
    model.compile("adam", "sparse_categorical_crossentropy", jit_compile=jit, steps_per_execution=unroll)
    spins = examples.spins[..., None].astype(feed.split()[0])
    if feed.endswith("arrays"):
        return lambda epochs: model.fit(spins, examples.label, recipe.batch_size, epochs, verbose=0)
    count, tensors = len(spins), (tf.constant(spins), tf.constant(examples.label))
    batches = tf.data.Dataset.range(count).shuffle(count).batch(recipe.batch_size)
    batches = batches.map(lambda batch: tuple(tf.gather(tensor, batch) for tensor in tensors))
    return lambda epochs: model.fit(batches, epochs=epochs, verbose=0, shuffle=False)


def best_fit(recipe: Recipe, examples: Examples) -> tuple[Callable[[int], object], str]:
    """Compare the settings on a tenth of the samples, and set up the fastest on all of them."""
    few = Examples(*(array[: 7 * recipe.batch_size] for array in vars(examples).values()))
    feeds = ("float32 arrays", "int8 arrays", "float32 tf.data", "int8 tf.data")
    times = {}
    for jit, unroll, feed in itertools.product((False, True), (False, True), feeds):
        run = fit_epochs(recipe, few, jit, steps_per_epoch(few, recipe) if unroll else 1, feed)
        run(1)
        times[jit, unroll, feed] = measure.cpu_seconds(partial(run, 2), repeats=1)
    jit, unroll, feed = min(times, key=times.__getitem__)
    steps = steps_per_epoch(examples, recipe) if unroll else 1
    return fit_epochs(
        recipe, examples, jit, steps, feed
    ), f"jit_compile={jit}, steps_per_execution={steps}, {feed}"


def main() -> None:
    networks = Study(**yaml.safe_load((Path(__file__).parents[1] / "config.yaml").read_text())).gauge.networks
    rng = np.random.default_rng(1)
    spins = rng.choice(
        np.array([-1, 1], np.int8), (SAMPLES, *LATTICE.shape)
    )  # the time does not depend on the data
    examples = Examples(spins, rng.integers(CLASSES, size=SAMPLES, dtype=np.int32), np.zeros(SAMPLES, int))
    measure.print_header(
        "Network", "`fit`, ms per trial and epoch", "Isinglass", "Ratio", "`fit`'s best settings"
    )
    for name, epochs in (("fnn", 20), ("cnn", 3)):
        recipe = networks[name].completed(LATTICE.sites, SAMPLES, trials=1000)
        (fit, settings), block = best_fit(recipe, examples), ensemble_epoch(recipe, examples)
        fit(1), block()
        theirs = measure.cpu_seconds(partial(fit, epochs), repeats=2) / epochs
        ours = measure.cpu_seconds(block) / recipe.block_size
        measure.print_row(name, f"{1e3 * theirs:.0f}", f"{1e3 * ours:.1f}", f"{theirs / ours:.1f}×", settings)


if __name__ == "__main__":
    main()
