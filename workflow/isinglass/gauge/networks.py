"""The plain Keras networks. They are the definition: every stored trial loads into one."""

import keras
import numpy as np
from keras import layers, ops

from isinglass.gauge.recipe import CONVOLUTIONAL, DENSE, Recipe
from isinglass.gauge.results import Layers
from isinglass.gauge.user_code import Builder, builder_in


def build_network(recipe: Recipe, size: int, classes: int, build: Builder | None = None) -> keras.Model:
    """A fresh network from (batch, size, size, 1) spins to one score for each class.

    `build` stands in for the function that a user's recipe names.
    """
    if build := build or builder_in(recipe.source, recipe):
        return _users_network(recipe, size, classes, build)
    features = spins = keras.Input((size, size, 1), name="spins")
    if recipe.architecture == CONVOLUTIONAL:
        wrapped = ops.concatenate([spins, spins[:, :1]], axis=1)
        wrapped = ops.concatenate([wrapped, wrapped[:, :, :1]], axis=2)
        features = layers.Conv2D(recipe.filters, 2, use_bias=False, activation="relu", name="filters")(
            wrapped
        )
    features = layers.Flatten(name="flatten")(features)
    hidden = layers.Dense(recipe.hidden_units, use_bias=recipe.architecture == DENSE, name="hidden")(features)
    hidden = layers.Softmax(name="hidden_softmax")(hidden)
    output = layers.Dense(classes, activation="softmax", name="output")(hidden)
    return keras.Model(spins, output, name=recipe.architecture)


def _users_network(recipe: Recipe, size: int, classes: int, build: Builder) -> keras.Model:
    model = build(size, classes)
    if not isinstance(model, keras.Model):
        raise ValueError(f"{recipe.architecture} must return a keras.Model, not {type(model).__name__}")
    wanted = f"{recipe.architecture} must map spins of shape (None, {size}, {size}, 1) to (None, {classes})"
    try:
        scores = model(np.ones((2, size, size, 1), np.float32))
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
