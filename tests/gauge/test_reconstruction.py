import numpy as np
import pytest
from brute_force import couplings
from hypothesis import given
from hypothesis import strategies as st

import isinglass as ig
from isinglass.gauge.comparison import compare, nearest_target
from isinglass.gauge.gauges import draw_gauges
from isinglass.gauge.reconstruction import bond_field, energy_maps, energy_slopes, site_field
from isinglass.gauge.training import initial_weights
from isinglass.ising.couplings import coupling_signs, neighbour_product, principal_component
from isinglass.ising.lattice import Lattice


def square(size):
    return Lattice("square", size)


@given(st.integers(2, 12), st.integers(0, 999), st.permutations(range(3)))
def test_ideal_dense_weights_give_the_gauge_in_any_order_of_units(size, trial, order):
    gauges = draw_gauges(1, trial, 1, square(size))
    idle = np.random.default_rng(trial).uniform(-0.9, 0.9, size**2)
    kernel = np.stack([gauges.ravel(), -gauges.ravel(), idle], axis=1)[:, order]
    assert compare(site_field(kernel, square(size)), gauges, Lattice.of(gauges)).wrong == 0


@given(st.integers(3, 12), st.integers(0, 999), st.booleans(), st.booleans(), st.sampled_from([-1, 1]))
def test_ideal_convolutional_weights_give_the_couplings(size, trial, bottom, right, sign):
    gauges = draw_gauges(1, trial, 1, square(size))
    horizontal, vertical = couplings(gauges[0])
    # Four filters for each direction, one for each state of a pair, on either side of the patch.
    filters, maps = np.zeros((2, 2, 1, 8)), np.zeros((size, size, 8))
    for index, pair in enumerate([(1, 1), (1, -1), (-1, 1), (-1, -1)]):
        filters[int(bottom), :, 0, index] = filters[:, int(right), 0, index + 4] = pair
        maps[..., index] = -np.prod(pair) * np.roll(horizontal, -int(bottom), axis=0) / 2
        maps[..., index + 4] = -np.prod(pair) * np.roll(vertical, -int(right), axis=1) / 2
    kernel = sign * np.stack([maps.ravel(), -0.3 * maps.ravel()], axis=1)

    spins = draw_gauges(2, trial, 8, square(size))
    patches = [[np.roll(gauges * spins, (-i, -j), axis=(1, 2)) for j in (0, 1)] for i in (0, 1)]
    hidden = np.maximum(np.einsum("ijsrc,ijf->srcf", patches, filters[:, :, 0]), 0).reshape(8, -1) @ kernel
    slopes = energy_slopes(hidden, square(size).energy(spins))
    assert slopes == pytest.approx([sign, -0.3 * sign])
    field = bond_field(filters, energy_maps(kernel, slopes, square(size)), square(size))
    assert compare(field, gauges, square(size)).wrong == 0


@pytest.mark.parametrize("trial", range(10))
def test_untrained_weights_know_nothing_of_the_gauge(trial):
    gauges, shapes = (
        draw_gauges(1, trial, 1, square(64)),
        {"dense.kernel": (4096, 3), "filters.kernel": (2, 2, 1, 8), "hidden.kernel": (8 * 4096, 2)},
    )
    dense, filters, hidden = (
        values[0] for values in initial_weights(shapes, [np.random.default_rng(trial)]).values()
    )
    for field in (
        site_field(dense, square(64)),
        bond_field(filters, energy_maps(hidden, np.array([1.0, -1.0]), square(64)), square(64)),
    ):
        overlap = 1 - 2 * compare(field, gauges, Lattice.of(gauges)).wrong / field.size
        assert abs(overlap) < 5 / 64


def test_errors_count_sites_up_to_a_sign_and_bonds_with_theirs():
    gauges = draw_gauges(1, 0, 1, square(8))
    field = -gauges[0].astype(float)
    field[0, :3] *= -1
    field[1, :2] = 0, np.nan
    assert compare(field, gauges, Lattice.of(gauges)).wrong == 5
    assert compare(-couplings(gauges[0]).astype(float), gauges, Lattice.of(gauges)).wrong == 128
    assert compare(np.zeros((8, 8)), gauges, Lattice.of(gauges)) == (64, 0, 0)


def test_a_difference_of_gauges_correlates_only_once_signs_are_aligned():
    gauges = draw_gauges(1, 0, 2, square(64))
    field = (gauges[0] - gauges[1]).astype(float)
    agreement = compare(field, gauges, Lattice.of(gauges))
    assert agreement.correlation == pytest.approx(1)
    assert agreement.correlation_unaligned < 5 / 64
    assert nearest_target(field, gauges, Lattice.of(gauges))[0].tolist() == [1, -1]


def test_controls_recover_a_gauge_from_correlated_spins_only():
    gauges, rng = draw_gauges(1, 0, 1, square(12)), np.random.default_rng(0)
    cold, hot = (gauges * ig.sample_ising(12, beta, 1000, 10, 100) for beta in (0.4, 0))
    component = principal_component(cold, rng)
    assert abs(component.ravel() @ np.linalg.svd(cold.reshape(1000, -1), full_matrices=False)[2][0]) > 0.9999
    assert (
        compare(component, gauges, Lattice.of(gauges)).wrong
        == compare(neighbour_product(cold, square(12)), gauges, Lattice.of(gauges)).wrong
        == 0
    )
    assert compare(principal_component(hot, rng), gauges, Lattice.of(gauges)).wrong > 40
    assert compare(neighbour_product(hot, square(12)), gauges, Lattice.of(gauges)).wrong > 100


@pytest.mark.parametrize("name", ["triangular", "honeycomb"])
def test_a_filter_for_each_direction_gives_the_couplings_of_other_flat_lattices(name):
    lattice = Lattice(name, 6)
    gauges, filters = draw_gauges(1, 0, 1, lattice), np.zeros((2, 2, 1, len(lattice.steps)))
    maps = []
    for index, (down, right) in enumerate(lattice.steps):
        filters[0, 0, 0, index] = filters[down, right, 0, index] = 1
        maps.append(-gauges[0] * np.roll(gauges[0], (-down, -right), axis=(0, 1)))
    field = bond_field(filters, np.array(maps), lattice)
    assert compare(field, gauges, lattice) == pytest.approx((0, 1, 1))
    assert compare(-field, gauges, lattice).wrong == {"triangular": 108, "honeycomb": 54}[name]


def test_only_bonds_whose_mean_stands_out_of_the_noise_have_a_sign():
    rng = np.random.default_rng(0)
    spins = np.repeat(rng.choice(np.array([-1, 1], np.int8), (600, 16, 16)), 4, axis=0)  # a slow chain
    spins[:, :, 1], spins[:, :, 3] = spins[:, :, 0], -spins[:, :, 2]
    signs = coupling_signs(np.split(spins, 2), square(16))
    assert (signs[0, :, 0] == 1).all() and (signs[0, :, 2] == -1).all()
    # Of the other 480 bonds, one or two are expected. Taking the samples for independent would give twenty.
    assert np.count_nonzero(signs) - 32 < 8
