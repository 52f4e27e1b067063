"""Measuring the capacity: small perceptrons are enumerated, and larger ones sampled."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from isinglass.dos.capacity import Capacity
from isinglass.dos.enumeration import exact_density_of_states
from isinglass.dos.loads import LARGEST_ENUMERATED, Scan
from isinglass.dos.sampling import density_of_states
from isinglass.progress import progress
from isinglass.seeds import generator, random_signs


def perceptron_capacity(
    features: int,
    alphas: Sequence[float],
    draws: int,
    labels: str = "random",
    *,
    seed: int = 1,
    test_patterns: int = 200,
    tolerance: float = 0.05,
    max_moves: int = 10**8,
) -> Capacity:
    """Count the ±1 perceptrons that classify αN Gaussian patterns without error, for each α and draw.

    `labels` are "random", or those of a "teacher", whose solutions also meet `test_patterns` fresh ones.
    Up to 29 features the counts are exact. Beyond, `tolerance` and `max_moves` apply to each curve.
    """
    scan = Scan.checked(
        labels=labels,
        features=features,
        alphas=np.asarray(alphas).tolist(),
        draws=draws,
        test_patterns=test_patterns,
        tolerance=tolerance,
        max_moves=max_moves,
    )
    shape = scan.draws, len(scan.patterns)
    ln_g, converged, test_error = np.full(shape, -np.inf), np.ones(shape, bool), np.full(shape, np.nan)
    exact = scan.features <= LARGEST_ENUMERATED
    sample = partial(density_of_states, tolerance=scan.tolerance, max_moves=scan.max_moves)
    with progress(scan.draws, "capacity", "draws") as bar:
        for draw in range(scan.draws):
            stream = partial(generator, seed, "capacity", scan.labels, scan.features, draw)
            teacher = random_signs(stream("teacher"), scan.features) if scan.labels == "teacher" else None
            inputs, classes = _patterns(stream("patterns"), scan.patterns[-1], scan.features, teacher)
            test = (
                None
                if teacher is None
                else _patterns(stream("test"), scan.test_patterns, scan.features, teacher)
            )
            for load, count in enumerate(scan.patterns):
                solve = exact_density_of_states if exact else sample
                dos = solve(
                    inputs[:count], classes[:count], test=test, seed=int(stream(count).integers(2**63))
                )
                ln_g[draw, load], converged[draw, load] = dos.ln_g[0], dos.converged
                if dos.test_error:
                    test_error[draw, load] = dos.test_error.value[0]
                if dos.converged and not dos.seen[0]:  # more patterns cannot bring a solution back
                    break
            bar.update()
    return Capacity(
        scan.labels, scan.features, int(seed), np.array(scan.patterns), ln_g, converged, test_error
    )


def _patterns(
    random: np.random.Generator, count: int, features: int, teacher: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Negating a pattern with its label changes nothing, so the labels can alternate, and any two differ."""
    inputs, labels = random.standard_normal((count, features)), 1 - 2 * (np.arange(count) % 2)
    if teacher is not None:
        inputs *= (np.sign(inputs @ teacher) * labels)[:, None]
    return inputs, labels
