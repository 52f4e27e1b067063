"""The plain Keras networks. They are the definition: every stored trial loads into one."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import keras
import numpy as np
from keras import layers, ops

from isinglass.gauge.backend import require_tensorflow
from isinglass.gauge.recipe import CONVOLUTIONAL, DENSE, Recipe
from isinglass.gauge.results import Layers
from isinglass.gauge.user_code import Builder, builder_in, call_builder
from isinglass.ising.lattice import Lattice

_LAYOUT = "channels_last"


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras draws from Python's and NumPy's global generators, which the caller gets back as they were."""
    pythons, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002
    keras.utils.set_random_seed(seed)
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002


def build_network(
    recipe: Recipe, lattice: Lattice, classes: int, build: Builder | None = None
) -> keras.Model:
    """A network from (batch, *lattice.shape, 1) spins to one score for each class, the same at every call.

    `build` stands in for the function that a user's recipe names.
    """
    require_tensorflow()
    if reason := recipe.unsuited_to(lattice.dimensions):
        raise ValueError(reason)
    keras.backend.clear_session(free_memory=False)  # unnamed layers then always get the same names
    with _seeded(0):
        if build := build or builder_in(recipe.source, recipe):
            return _users_network(recipe, lattice, classes, build)
        return _papers_network(recipe, lattice, classes)


def fresh_network(build: Builder, lattice: Lattice, classes: int, seed: int) -> keras.Model:
    """A user's network, which `build_network` has checked, with the initial weights of this seed."""
    with _seeded(seed):
        model = call_builder(build, lattice, classes)
        model(np.ones((1, *lattice.shape, 1), np.float32))  # without an Input, it has no weights before
    return model


def _papers_network(recipe: Recipe, lattice: Lattice, classes: int) -> keras.Model:
    features = spins = keras.Input((*lattice.shape, 1), name="spins")
    if recipe.architecture == CONVOLUTIONAL:
        wrapped = ops.concatenate([spins, spins[:, :1]], axis=1)
        wrapped = ops.concatenate([wrapped, wrapped[:, :, :1]], axis=2)
        features = layers.Conv2D(
            recipe.filters, 2, use_bias=False, activation="relu", data_format=_LAYOUT, name="filters"
        )(wrapped)
    features = layers.Flatten(_LAYOUT, name="flatten")(features)
    hidden = layers.Dense(recipe.hidden_units, use_bias=recipe.architecture == DENSE, name="hidden")(features)
    hidden = layers.Softmax(name="hidden_softmax")(hidden)
    output = layers.Dense(classes, activation="softmax", name="output")(hidden)
    return keras.Model(spins, output, name=recipe.architecture)


def _users_network(recipe: Recipe, lattice: Lattice, classes: int, build: Builder) -> keras.Model:
    if (layout := keras.config.image_data_format()) != _LAYOUT:
        raise ValueError(
            f"spins have their channel last, but Keras's image_data_format is {layout}; "
            f"call keras.config.set_image_data_format({_LAYOUT!r})"
        )
    model, shape = call_builder(build, lattice, classes), (*lattice.shape, 1)
    if not isinstance(model, keras.Model):
        raise ValueError(f"{recipe.architecture} must return a keras.Model, not {type(model).__name__}")
    wanted = f"{recipe.architecture} must map spins of shape {(None, *shape)} to (None, {classes})"
    try:
        scores = model(np.ones((2, *shape), np.float32))
    except Exception as error:
        raise ValueError(f"{wanted}, but refuses that input: {error}") from error
    if isinstance(scores, list | tuple | dict):
        raise ValueError(f"{wanted}, but has several outputs")
    if tuple(scores.shape) != (2, classes):
        raise ValueError(f"{wanted}, but returns {(None, *scores.shape[1:])}")
    if not model.trainable_weights:
        raise ValueError(f"{recipe.architecture} has no trainable weights")
    recipe.check_layers(list(named_weights(model)))
    return model


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    """The weights in Keras's order, under names like "hidden.kernel"."""
    named: dict[str, keras.Variable] = {}
    for weight in model.weights:
        name = weight.path.removeprefix(f"{model.name}/").replace("/", ".")
        named[f"{name}_{len(named)}" if name in named else name] = weight
    return named


def describe_layers(model: keras.Model) -> Layers:
    """Each layer's kind, output shape and weight count, read off the built network."""
    steps = model.layers
    shapes = [getattr(getattr(step, "output", None), "shape", ())[1:] for step in steps]
    return Layers(
        name=np.array([step.name for step in steps]),
        kind=np.array([type(step).__name__ for step in steps]),
        output_shape=np.array(["×".join(map(str, shape)) for shape in shapes]),
        weights=np.array([sum(int(np.prod(weight.shape)) for weight in step.weights) for step in steps]),
    )
