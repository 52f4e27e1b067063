"""The probe on networks whose couplings are set by hand."""

import keras
import numpy as np
import pytest
from keras import layers, ops

from isinglass.gauge.gauges import draw_gauges
from isinglass.gauge.networks import build_network
from isinglass.gauge.probe import Probe
from isinglass.gauge.probing import share_found
from isinglass.gauge.recipe import Recipe
from isinglass.ising.lattice import Lattice


def network(lattice, coldness):
    spins = keras.Input((*lattice.shape, 1))
    cold = ops.reshape(coldness(spins[..., 0]), (-1, 1))
    return keras.Model(spins, ops.concatenate([-cold, 0 * cold, cold], axis=1))


@pytest.mark.parametrize(("name", "size"), [("square", 9), ("triangular", 7), ("honeycomb", 8), ("cubic", 4)])
def test_an_energy_with_any_couplings_is_read_out(name, size):
    lattice = Lattice(name, size)
    couplings = np.random.default_rng(size).choice([-1, 1], lattice.has_bond.shape) * lattice.has_bond

    def coldness(spins):
        terms = [
            spins * ops.roll(spins, [-offset for offset in step], lattice.axes) * coupling.astype("float32")
            for step, coupling in zip(lattice.steps, couplings, strict=True)
        ]
        return ops.sum(sum(terms), axis=lattice.axes)

    field = Probe(network(lattice, coldness), lattice, seed=1)()
    np.testing.assert_array_equal(np.sign(field), couplings)


def test_a_dense_network_needs_far_fewer_samples_than_it_has_sites_even_when_saturated():
    lattice = Lattice("square", 96)
    (gauge,) = draw_gauges(1, 0, 1, lattice)
    model = build_network(Recipe(architecture="dense"), lattice, 2)
    kernel = np.outer(gauge.ravel(), [0.01, -0.01, 0])
    model.set_weights([kernel, np.zeros(3), np.array([[0, 0], [0, 0], [1, -1]]), np.array([500, -500])])
    assert share_found(Probe(model, lattice, seed=1)(), lattice.bond_products(gauge)) > 0.99


def test_a_slight_weight_at_the_kink_of_a_filter_is_no_coupling():
    lattice = Lattice("square", 12)

    def coldness(spins):
        right, below = ops.roll(spins, -1, 2), ops.roll(spins, -1, 1)
        return -ops.sum(ops.relu(spins - right + 1e-4 * below), axis=(1, 2))

    horizontal, vertical = Probe(network(lattice, coldness), lattice, seed=1)().mean(axis=(1, 2))
    assert abs(vertical) < 0.05 * horizontal  # on spins of exactly ±1, it would be half


@pytest.mark.parametrize("architecture", ["dense", "convolutional"])
def test_an_untrained_network_finds_half(architecture):
    lattice = Lattice("square", 32)
    field = Probe(build_network(Recipe(architecture=architecture), lattice, 5), lattice, seed=1)()
    truth = lattice.bond_products(draw_gauges(1, 0, 1, lattice)[0])
    assert share_found(field, truth) == pytest.approx(0.5, abs=0.05)  # 2,048 bonds: 4.5 standard deviations


def test_a_network_without_a_gradient_has_no_map():
    model = keras.Sequential([layers.Lambda(ops.sign), layers.Flatten(), layers.Dense(2)])
    assert Probe(model, Lattice("square", 4), seed=1)() is None
