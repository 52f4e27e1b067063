"""A network that cannot find a gauge, and a template for your own.

It averages the same local detectors over the whole lattice. That measures the ferromagnet's energy, but
leaves no weight in which a gauge, different at every site, could be kept.
"""

import keras
from keras import layers


def build(size: int, classes: int, dimensions: int = 2) -> keras.Model:
    """From spins of shape (batch, size, size, 1) to one logit, or one probability, for each class.

    `dimensions` is optional. It is 3 on the cubic lattice, whose spins have a third axis.
    """
    spins = keras.Input((size,) * dimensions + (1,))
    convolution = layers.Conv2D if dimensions == 2 else layers.Conv3D
    pooling = layers.GlobalAveragePooling2D if dimensions == 2 else layers.GlobalAveragePooling3D
    patterns = convolution(4, 2, activation="relu", name="filters")(spins)
    averages = pooling()(patterns)
    standardised = layers.BatchNormalization(momentum=0.8, epsilon=1e-6)(averages)
    return keras.Model(spins, layers.Dense(classes, name="output")(standardised))
