"""Networks and lattices written the slow, obvious way, in whole numbers, for the fast code to be held to."""

import numpy as np


def answers(weights, inputs, hidden):
    """The class of each pattern for each row of `weights`: the first layer by unit, then the second by unit."""
    weights, inputs = np.asarray(weights, dtype=np.int64), np.asarray(inputs)
    if not hidden:
        return weights @ inputs.T >= 0
    split = hidden * inputs.shape[1]
    first = weights[:, :split].reshape(len(weights), hidden, -1)
    second = weights[:, split:].reshape(len(weights), hidden, -1)
    scores = second.transpose(0, 2, 1) @ np.where(first @ inputs.T >= 0, 1, -1)
    return scores.argmax(axis=1) if scores.shape[1] > 1 else scores[:, 0] >= 0


def energies(weights, inputs, labels, hidden):
    targets = np.unique(labels, return_inverse=True)[1] if len(labels) > 1 else [int(labels[0] > 0)]
    return (answers(weights, inputs, hidden) != targets).sum(axis=1)


def all_configurations(count):
    return 2 * (np.arange(2**count)[:, None] >> np.arange(count) & 1) - 1


def counts(inputs, labels, hidden=0):
    classes, features = len(set(labels)), np.shape(inputs)[1]
    weights = hidden * (features + (classes if classes > 2 else 1)) if hidden else features
    return np.bincount(
        energies(all_configurations(weights), inputs, labels, hidden), minlength=len(labels) + 1
    )


def teacher(features, patterns, seed=0):
    random = np.random.default_rng(seed)
    inputs = random.choice([-1, 1], (patterns, features))
    return inputs, np.sign(inputs @ random.choice([-1, 1], features))


def couplings(spins):
    """Each site of a periodic square lattice times its right neighbour, then times the one below."""
    size = len(spins)
    return np.array(
        [
            [
                [
                    spins[row, column] * spins[(row + down) % size, (column + right) % size]
                    for column in range(size)
                ]
                for row in range(size)
            ]
            for down, right in ((0, 1), (1, 0))
        ]
    )


def ising_energy(spins):
    return -int(couplings(spins).sum())
