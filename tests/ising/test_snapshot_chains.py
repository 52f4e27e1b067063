import numpy as np
import pytest

from isinglass.ising.snapshots import split_snapshots


def sticky_chain(rows, flip, rng):
    """Each spin flips with this chance in a step, so ρ(t) = (1 − 2 flip)^t and τ = (1 − flip) / (2 flip)."""
    flips = np.where(rng.random((rows, 12, 12)) < flip, -1, 1)
    flips[0] = rng.choice([-1, 1], (12, 12))
    return np.cumprod(flips, axis=0).astype(np.int8)


def test_no_test_sample_resembles_a_training_sample_of_a_correlated_chain():
    chain = sticky_chain(3000, 0.02, np.random.default_rng(0))
    (samples,) = split_snapshots(chain, np.full(3000, 0.3), "square", "mine")
    # 72 sites over 60 independent stretches give τ to 7%; subtracting each one's mean lowers it by 15%.
    assert samples.autocorrelation_time == pytest.approx(24.5, rel=0.35)
    overlaps = (
        samples.train.spins.reshape(-1, 144).astype(float) @ samples.test.spins.reshape(-1, 144).T / 144
    )
    assert np.abs(overlaps).max() < 5.5 / 12  # as between unrelated spins; neighbouring rows have 0.96
    assert len(samples.test.spins) == 500 and len(samples.train.spins) > 2250


def test_temperatures_come_in_any_order_and_numbers_and_independent_rows_are_all_used():
    rng = np.random.default_rng(1)
    spins, betas = sticky_chain(1800, 0.5, rng), rng.permutation(np.repeat([0.5, 0.1], [600, 1200]))
    hot, cold = split_snapshots(spins, betas, "triangular", "mine")
    assert (hot.beta, cold.beta, cold.lattice, cold.origin) == (0.1, 0.5, "triangular", "mine")
    np.testing.assert_array_equal(cold.test.spins, spins[betas == 0.5][-100:])
    np.testing.assert_array_equal(hot.train.spins[:998], spins[betas == 0.1][:998])


def test_too_few_rows_are_refused():
    with pytest.raises(ValueError, match=r"too few independent samples at β = 0\.3"):
        split_snapshots(np.ones((3, 4, 4), np.int8), np.full(3, 0.3), "square", "mine")


def test_a_few_bonds_that_noise_turns_negative_do_not_unmake_a_ferromagnet():
    spins = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), (400, 64, 64))
    assert split_snapshots(spins, np.repeat([0.0, 0.001], 200), "square", "a test")[0].signs is None
