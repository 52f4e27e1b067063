"""A network that should fail the gauge test, and a template for your own.

It averages the same local detectors over the whole lattice. That measures the ferromagnet's energy, but
leaves no weight in which a gauge, different at every site, could be kept.
"""

import keras
from keras import layers


def build(size: int, classes: int) -> keras.Model:
    """From spins of shape (batch, size, size, 1) to one logit, or one probability, for each class."""
    spins = keras.Input((size, size, 1))
    patterns = layers.Conv2D(4, 2, activation="relu", name="filters")(spins)
    averages = layers.GlobalAveragePooling2D()(patterns)
    standardised = layers.BatchNormalization(momentum=0.8, epsilon=1e-6)(averages)
    return keras.Model(spins, layers.Dense(classes, name="output")(standardised))
