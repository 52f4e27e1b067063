"""Each lattice against a list of its bonds that is written out site by site."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import isinglass as ig
from isinglass.ising import packed, swendsen_wang
from isinglass.ising.lattice import Lattice

NEIGHBOURS = {"square": 4, "triangular": 6, "honeycomb": 3, "cubic": 6}
CRITICAL_TEMPERATURES = {"square": 2.269185, "triangular": 3.640957, "honeycomb": 1.518652, "cubic": 4.511523}


def bonds_of(name, size):
    """Pairs of sites, numbered row by row."""
    shape, pairs = (size,) * (3 if name == "cubic" else 2), []
    for *plane, row, column in np.ndindex(shape):
        ends = [(*plane, row, column + 1)]
        if name != "honeycomb" or (row + column) % 2 == 0:
            ends.append((*plane, row + 1, column))
        if name == "triangular":
            ends.append((row + 1, column + 1))
        if name == "cubic":
            ends.append((plane[0] + 1, row, column))
        pairs += [((*plane, row, column), end) for end in ends]
    return np.ravel_multi_index(np.transpose(pairs, (2, 1, 0)), shape, mode="wrap")


def energies(flat, name, size):
    first, second = bonds_of(name, size)
    return -(flat[:, first] * flat[:, second]).sum(axis=1)


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_flipped_spin_costs_twice_its_neighbours(name):
    lattice = Lattice(name, 4)
    one_flipped = 1 - 2 * np.eye(lattice.sites, dtype=np.int8).reshape(-1, *lattice.shape)
    assert lattice.bond_count == NEIGHBOURS[name] * lattice.sites / 2
    assert set(lattice.energy(one_flipped) + lattice.bond_count) == {2 * NEIGHBOURS[name]}


@given(st.sampled_from(list(NEIGHBOURS)), st.sampled_from([2, 4, 6]), st.integers(0, 999))
def test_the_energy_is_the_sum_over_the_bonds(name, size, seed):
    lattice = Lattice(name, size)
    spins = np.random.default_rng(seed).choice(np.int8([-1, 1]), (3, *lattice.shape))
    np.testing.assert_array_equal(lattice.energy(spins), energies(spins.reshape(3, -1), name, size))


@pytest.mark.parametrize(
    ("name", "size", "beta"),
    [
        *[("square", 2, 0.35), ("square", 3, 0), ("square", 3, 0.25)],
        *[("triangular", 2, 0.2), ("triangular", 3, 0.15), ("honeycomb", 2, 0.6), ("cubic", 2, 0.12)],
    ],
)
def test_every_state_of_a_tiny_lattice_has_its_boltzmann_weight(name, size, beta):
    spins = ig.sample_ising(size, beta, 100_000, interval=10, thermalization=50, lattice=name).reshape(
        100_000, -1
    )
    states = np.array(list(itertools.product([-1, 1], repeat=spins.shape[1])))
    weights = np.exp(-beta * energies(states, name, size))
    counts = np.bincount((spins > 0) @ 2 ** np.arange(spins.shape[1])[::-1], minlength=len(states))
    assert stats.chisquare(counts, weights / weights.sum() * len(spins)).pvalue > 1e-4


@pytest.mark.parametrize("name", ["triangular", "honeycomb"])
def test_energies_at_the_transition_follow_the_enumeration_of_16_sites(name):
    beta = 1 / CRITICAL_TEMPERATURES[name]
    levels, g = np.unique(
        energies(np.array(list(itertools.product([-1, 1], repeat=16))), name, 4), return_counts=True
    )
    sampled = energies(ig.sample_ising(4, beta, 40_000, 15, 50, lattice=name).reshape(-1, 16), name, 4)
    expected = g * np.exp(-beta * levels) / (g @ np.exp(-beta * levels)) * len(sampled)
    common, counts = expected > 10, (sampled[:, None] == levels).sum(axis=0)
    assert stats.chisquare(counts[common], expected[common], sum_check=False).pvalue > 1e-4


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *itertools.product(["square", "triangular"], [2, 3, 9, 63, 64, 65, 131]),
        *itertools.product(["honeycomb"], [2, 10, 64, 66]),
        *itertools.product(["cubic"], [2, 3, 9, 65]),
    ],
)
def test_new_spins_are_constant_on_each_cluster_and_independent_between_them(name, size):
    lattice, rng, code = Lattice(name, size), np.random.default_rng(size), swendsen_wang.CODES[name]
    words, directions = packed.word_count(lattice), len(lattice.steps)
    start, bonds = rng.integers(2**64, size=words, dtype=np.uint64), np.zeros(directions * words, np.uint64)
    start |= rng.integers(2**64, size=words, dtype=np.uint64) if size % 2 else 0  # larger clusters
    swendsen_wang._find_all_equal(start, code, size, bonds)  # as at T = 0, every equal pair is bonded

    outcomes = np.empty((56, words), np.uint64)
    for spins in outcomes:
        labels, pairs = np.empty(64 * words, np.uint32), np.empty(264 * words, np.uint32)
        coins = rng.integers(2**64, size=words, dtype=np.uint64)
        swendsen_wang._merge_heads(
            labels, pairs, swendsen_wang._label_all(bonds, code, size, words, labels, pairs), coins
        )
        swendsen_wang._spread_spins(spins, size, bonds, coins)
    # Two sites share all 56 outcomes if, and only if, they are in one cluster.
    histories = 2 ** np.arange(56) @ (packed.unpack(outcomes, lattice) > 0).reshape(56, -1)

    flat, ends = packed.unpack(start[None], lattice).ravel(), bonds_of(name, size)
    ends = ends[:, flat[ends[0]] == flat[ends[1]]]
    graph = sparse.coo_array((np.ones(ends.shape[1]), ends), (lattice.sites,) * 2)
    count, true = sparse.csgraph.connected_components(graph, directed=False)
    assert len(set(zip(histories, true, strict=True))) == count == len(set(histories))


@pytest.mark.parametrize("name", CRITICAL_TEMPERATURES)
def test_binder_cumulants_cross_within_two_percent_of_the_known_critical_point(name):
    assert 1 / Lattice(name, 4).critical_beta == pytest.approx(CRITICAL_TEMPERATURES[name], abs=1e-6)

    def cumulant(size, temperature):
        spins = ig.sample_ising(size, 1 / temperature, 6000, 4, 100, lattice=name)
        squares = spins.reshape(6000, -1).mean(axis=1) ** 2
        return 1 - np.mean(squares**2) / (3 * squares.mean() ** 2)

    # The two sizes differ by 0.02 or more on either side, and each cumulant is known to 0.005.
    small, large = (4, 12) if name == "cubic" else (8, 40)
    cold, hot = (
        cumulant(large, factor * CRITICAL_TEMPERATURES[name])
        - cumulant(small, factor * CRITICAL_TEMPERATURES[name])
        for factor in (0.98, 1.02)
    )
    assert cold > 0 > hot


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("honeycomb", 5, "even"), ("cubic", 129, "2 to 128"), ("kagome", 4, "lattice")],
)
def test_a_lattice_that_cannot_be_is_refused(name, size, cause):
    with pytest.raises(ValueError, match=cause):
        ig.sample_ising(size, 0.3, 1, lattice=name)
