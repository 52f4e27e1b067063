"""How often the sampler's error bars cover the exact curve, and what observables cost.

Name coverage or observables to run only that.
"""

import sys
from collections.abc import Iterator
from functools import partial

import measure  # isort: split

import numpy as np
from dos_problems import Data, gaussians, teacher, zeros_and_ones

import isinglass as ig

DRAWS = 8


def enumerable(seed: int) -> Iterator[tuple[str, Data, int]]:
    """All but the first lie beyond the capacity, so their lowest levels hold few configurations."""
    yield "Teacher, N=27, P=20", ig.teacher_patterns(27, 20, seed=seed)[:2], 0
    yield "Teacher, N=29, P=45", ig.teacher_patterns(29, 45, seed=seed)[:2], 0
    yield "Random labels with ties, N=28, P=50", ig.random_patterns(28, 50, seed=seed), 0
    yield (
        "Gaussians with flipped labels, N=31, P=50",
        ig.gaussian_patterns(31, 50, 1, flipped=15, seed=seed),
        0,
    )
    yield "3 hidden, N=7, P=24", ig.random_patterns(7, 24, seed=seed), 3
    yield "3 hidden, 3 classes, N=5, P=20", ig.random_patterns(5, 20, classes=3, seed=seed), 3


def print_coverage() -> None:
    rows: dict[str, list[list[int]]] = {}
    for seed in range(DRAWS):
        for name, data, hidden in enumerable(seed):
            exact, curve = (
                ig.exact_density_of_states(*data, hidden),
                ig.density_of_states(*data, hidden, seed=seed),
            )
            shown = curve.resolved
            covered = np.abs(curve.ln_g[shown] - exact.ln_g[shown]) <= 2 * curve.error[shown] + 1e-9
            found = curve.lowest_energy == exact.lowest_energy
            counts = [
                1,
                curve.converged,
                found,
                covered.sum(),
                covered.size,
                covered[:3].sum(),
                covered[:3].size,
            ]
            rows.setdefault(name, []).append(counts)
    measure.print_header(
        "Problems", "Draws", "Converged", "Lowest level found", "Within two errors", "Of the lowest three"
    )
    for name, counts in (rows | {"All": [row for each in rows.values() for row in each]}).items():
        *whole, covered, levels, lowest_covered, lowest = np.sum(counts, axis=0)
        measure.print_row(name, *whole, f"{covered / levels:.1%}", f"{lowest_covered / lowest:.1%}")


def print_cost_of_observables() -> None:
    measure.print_header("Seconds", "Alone", "With 500 test patterns and 8 examples", "More")
    for name, (inputs, labels), hidden, method in (
        ("MNIST, P=78", zeros_and_ones(578), 0, ig.density_of_states),
        ("MNIST, P=500", zeros_and_ones(1000), 0, ig.density_of_states),
        ("Teacher, N=101, P=65", teacher(101, 565), 0, ig.density_of_states),
        ("5 hidden, N=30, P=30", gaussians(30, 530), 5, ig.density_of_states),
        ("5 hidden, 3 classes, N=30, P=30", gaussians(30, 530, 3), 5, ig.density_of_states),
        ("Enumeration, N=31, P=58", teacher(31, 558), 0, ig.exact_density_of_states),
    ):
        order = np.random.default_rng(0).permutation(len(labels))
        call = partial(method, inputs[order[500:]], labels[order[500:]], hidden)
        alone = measure.cpu_seconds(call, 2)
        observed = measure.cpu_seconds(
            partial(call, test=(inputs[order[:500]], labels[order[:500]]), examples=8), 2
        )
        measure.print_row(name, f"{alone:.3f}", f"{observed:.3f}", f"{observed / alone - 1:.0%}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("coverage", "observables"):
        {"coverage": print_coverage, "observables": print_cost_of_observables}[part]()
