"""The flat-histogram engine against flatwalk, and its default schedule against the classic one."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import measure  # isort: split

import flatwalk
import numpy as np
from dos_problems import Data, teacher, zeros_and_ones
from scipy import stats

import isinglass as ig

# A state is the weights and the patterns' fields; a proposal returns the next state and ln 1.
Proposal = Callable[[tuple[Any, np.ndarray], np.random.Generator], tuple[tuple[Any, np.ndarray], float]]

OUR_MOVES = 100_000_000
PEER_MOVES = 200_000
WALKERS = 32


def numpy_callbacks(columns: np.ndarray) -> tuple[Any, Proposal]:
    """flatwalk as its interface suggests, with the fields updated incrementally."""

    def flip(
        state: tuple[Any, np.ndarray], random: np.random.Generator
    ) -> tuple[tuple[Any, np.ndarray], float]:
        weights, site = state[0].copy(), random.integers(len(columns))
        weights[site] *= -1
        return (weights, state[1] + 2 * weights[site] * columns[site]), 0.0

    return (np.ones(len(columns)), columns.sum(axis=0)), flip


def tuned_callbacks(columns: np.ndarray) -> tuple[Any, Proposal]:
    """flatwalk at its best: float32 steps and sites prepared beforehand, and weights as the bits of an int."""
    steps = [(-2 * column, 2 * column) for column in columns.astype(np.float32)]
    sites = iter(np.random.default_rng(0).integers(len(columns), size=PEER_MOVES).tolist())

    def flip(
        state: tuple[Any, np.ndarray], _random: np.random.Generator
    ) -> tuple[tuple[Any, np.ndarray], float]:
        site = next(sites)
        return (state[0] ^ (1 << site), state[1] + steps[site][state[0] >> site & 1]), 0.0

    return (0, columns.sum(axis=0, dtype=np.float32)), flip


def run_flatwalk(data: Data, callbacks: Callable[[np.ndarray], tuple[Any, Proposal]]) -> None:
    inputs, labels = data
    start, flip = callbacks(np.ascontiguousarray(inputs.T * (2 * labels - 1)))
    config = flatwalk.WLConfig(flatwalk.Bin1D(-0.5, len(labels) + 0.5, len(labels) + 1), log_level="ERROR")
    result = flatwalk.WLDriver(config).run(
        initial_state=start,
        energy_fn=lambda _state: 0.0,
        order_parameter_fn=lambda state: np.count_nonzero(state[1] < 0),
        propose_move_fn=flip,
        max_trials=PEER_MOVES,
        rng=np.random.default_rng(0),
    )
    assert result.t_total == PEER_MOVES


def compare_speed(name: str, data: Data) -> None:
    """Ours is the public call, with its conversion, learning and error estimates."""
    ours = (
        measure.cpu_seconds(partial(ig.density_of_states, *data, tolerance=0, max_moves=OUR_MOVES), 2)
        / OUR_MOVES
    )
    peers = [
        measure.cpu_seconds(partial(run_flatwalk, data, callbacks)) / PEER_MOVES
        for callbacks in (numpy_callbacks, tuned_callbacks)
    ]
    measure.print_row(
        name, f"{ours * 1e9:.1f}", *(f"{peer * 1e9:.0f} ({peer / ours:.0f}×)" for peer in peers)
    )


def sample(data: Data, runs: int, **options: Any) -> tuple[float, float, float]:
    """The mean squared error of ln g, from the spread of independent walkers, and a run's time and moves."""
    start = time.process_time()
    curves = [ig.density_of_states(*data, seed=seed, walkers=WALKERS, **options) for seed in range(runs)]
    seconds = (time.process_time() - start) / runs
    widening = stats.t.ppf(stats.norm.cdf(2), WALKERS - 1) / 2
    variance = np.mean([(curve.rms_error / widening) ** 2 for curve in curves])
    return float(variance), seconds, float(np.mean([curve.moves for curve in curves]))


def compare_efficiency(name: str, data: Data, runs: int) -> None:
    """Each classic walker is one whole Wang-Landau run. It is not charged for waiting on the rest of its team."""
    variance, _, moves = sample(data, 1, schedule="classic", max_moves=10**12)
    variance, moves = variance * WALKERS, round(moves / WALKERS)
    busy = partial(ig.density_of_states, *data, schedule="classic", walkers=WALKERS, max_moves=moves)
    seconds = measure.cpu_seconds(busy)
    cells = [f"{np.sqrt(variance):.4f} in {seconds:.2f} s"]
    for ours, our_seconds, _ in (sample(data, runs // 4, tolerance=0, max_moves=moves), sample(data, runs)):
        cells.append(
            f"{np.sqrt(ours):.4f} in {our_seconds:.2f} s ({variance * seconds / (ours * our_seconds):.1f}×)"
        )
    measure.print_row(name, *cells)


def main() -> None:
    small, large = zeros_and_ones(78), zeros_and_ones(784)
    for data in (small, teacher(251, 25)):
        ig.density_of_states(*data, max_moves=1000)
    measure.print_header("ns per move", "Isinglass", "flatwalk, NumPy callbacks", "flatwalk, tuned callbacks")
    compare_speed("MNIST, P=78", small)
    compare_speed("MNIST, P=784", large)
    title = "RMS error of ln g, time (ratio of 1/(error² × time))"
    measure.print_header(title, "Classic", "Default, as many moves", "Default, tolerance 0.02")
    compare_efficiency("MNIST, P=78", small, runs=24)
    compare_efficiency("Teacher, N=251, P=25", teacher(251, 25), runs=48)


if __name__ == "__main__":
    main()
