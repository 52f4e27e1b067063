import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import signal

import isinglass as ig
from isinglass.ising import sampling, swendsen_wang
from isinglass.ising.autocorrelation import autocorrelation_time
from isinglass.ising.lattice import Lattice
from isinglass.kernels import xoshiro

# About 70 comparisons at 4.5 standard errors: a correct sampler fails one for a seed in 2,000.
SIGMAS = 4.5


def energy(spins):
    return Lattice.of(spins).energy(spins)


def binned_mean(values):
    bins = values.reshape(100, -1).mean(axis=1)
    return bins.mean(), bins.std(ddof=1) / 10


@pytest.mark.parametrize("size", [2, 7, 24, 64, 65, 130])
@pytest.mark.parametrize("beta", [0, 0.1, 0.4, 0.44, 0.6, 20])
def test_energy_and_specific_heat_agree_with_the_exact_solution(size, beta):
    energies = energy(ig.sample_ising(size, beta, samples=4000, interval=3, thermalization=200)) / size**2
    exact = ig.exact_thermodynamics(size, beta)
    mean, error = binned_mean(energies)
    assert mean == pytest.approx(exact.energy, abs=SIGMAS * error + 1e-9)
    heat, error = binned_mean((beta * size * (energies - exact.energy)) ** 2)
    assert heat == pytest.approx(exact.specific_heat, abs=SIGMAS * error + 1e-9)


def test_rare_broken_bonds_have_the_right_rate():
    # exp(-2β) is below 2^-10, so only the digits compared one word at a time can break a bond.
    bonds, scratch = np.full(2**16, 2**64 - 1, np.uint64), np.empty((2, 2**16), np.uint64)
    state = xoshiro.new_state(np.random.SeedSequence(1))
    swendsen_wang._break_bonds(bonds, swendsen_wang.break_threshold(3.6), state, *scratch)
    expected = 2**22 * np.exp(-7.2)
    assert np.bitwise_count(~bonds).sum() == pytest.approx(expected, abs=SIGMAS * np.sqrt(expected))


def test_generator_follows_the_reference_sequence():
    state = np.repeat(np.array([1, 2, 3, 4], np.uint64), xoshiro.STREAMS)
    assert [xoshiro.next_word(state, 5) for _ in range(3)] == [41943041, 58720359, 3588806011781223]


def test_samples_depend_on_the_seed_but_not_on_how_the_work_is_cut(monkeypatch):
    arguments = {"size": 10, "beta": 0.4, "samples": 9, "interval": 7, "thermalization": 12}
    spins = ig.sample_ising(**arguments)
    assert (spins.dtype, spins.shape, set(np.unique(spins))) == (np.int8, (9, 10, 10), {-1, 1})
    assert not np.array_equal(spins, ig.sample_ising(**arguments, seed=2))
    for sweeps_per_call in (3, 7, 15):
        monkeypatch.setattr(sampling, "_SITE_UPDATES_PER_CALL", 640 * sweeps_per_call)
        assert np.array_equal(spins, ig.sample_ising(**arguments))


def test_samples_are_the_same_without_vector_instructions(tmp_path):
    call = "ig.sample_ising(70, 0.44, 5, 3, 20)"
    script = f"import isinglass as ig, numpy; numpy.save({str(tmp_path / 'spins')!r}, {call})"
    subprocess.run(
        [sys.executable, "-c", script], env={**os.environ, "NUMBA_CPU_NAME": "generic"}, check=True
    )
    assert np.array_equal(np.load(tmp_path / "spins.npy"), eval(call))


def test_largest_lattice():
    # One snapshot's energy per site has a standard deviation of 0.002.
    spins = ig.sample_ising(1024, 0.3, samples=2, interval=5, thermalization=40)
    assert energy(spins) / 1024**2 == pytest.approx([ig.exact_thermodynamics(64, 0.3).energy] * 2, abs=0.009)


def test_training_and_test_chains_are_different_and_slow_down_at_the_transition():
    chain = {"size": 32, "interval": 8, "thermalization": 2**17, "seed": 1}
    hot, critical = (sampling.sample_temperature(50, 50, beta=beta, **chain) for beta in (0.02, 0.44))
    assert not np.array_equal(hot.train.spins, hot.test.spins)
    assert np.array_equal(hot.train.spins, ig.sample_ising(beta=0.02, samples=50, **chain))
    assert hot.autocorrelation_time == pytest.approx(0.5, abs=0.1)
    # Swendsen-Wang takes about four sweeps at L=32, which 8,000 sweeps measure to 11%.
    assert critical.autocorrelation_time == pytest.approx(4.0, rel=0.4)


def test_autocorrelation_time_of_an_autoregressive_series():
    series = signal.lfilter([1], [1, -0.8], np.random.default_rng(1).normal(size=400_000))
    assert autocorrelation_time(series) == pytest.approx(0.5 * 1.8 / 0.2, rel=0.07)  # 4 standard errors


@pytest.mark.parametrize(
    "bad",
    [
        {"size": 1},
        {"size": 1025},
        {"beta": -1},
        {"beta": np.inf},
        {"samples": 0},
        {"samples": 10**9},
        {"interval": 0},
        {"seed": -1},
    ],
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ig.sample_ising(**{"size": 8, "beta": 0.3, "samples": 1, **bad})
