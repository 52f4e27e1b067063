from types import SimpleNamespace

import numpy as np
import pytest

from isinglass.gauge import statistics

LABEL, BLOCK = np.repeat([0, 1], 100), np.repeat(np.arange(10), 5)


def experiment(rng, difficulty, skill):
    """Trials that share a test set of easy and hard samples, and within a block some luck."""
    luck = rng.normal(0, 0.05, 10)[BLOCK] + rng.normal(0, 0.02, 50)
    correct = difficulty < (skill + luck)[:, None]
    return SimpleNamespace(
        accuracy=correct.mean(axis=1),
        block=BLOCK,
        hit_rate=correct.mean(axis=0),
        test=SimpleNamespace(label=LABEL),
    )


def test_reported_errors_match_the_scatter_of_repeated_studies():
    rng, accuracies, drops = np.random.default_rng(1), [], []
    for _ in range(600):
        difficulty = rng.random(200)
        before, after = experiment(rng, difficulty, 0.7), experiment(rng, difficulty, 0.65)
        accuracies.append(statistics.accuracy(before))
        drops.append(statistics.accuracy_drop(before, after))
    for results in (accuracies, drops):
        values, errors = np.transpose(list(map(tuple, results)))
        # 600 repeats give the scatter to 3%. Leaving out the blocks or the test set is off by 25% or more.
        assert np.sqrt(np.mean(errors**2)) == pytest.approx(values.std(), rel=0.12)


def test_few_blocks_give_the_standard_error_across_trials_and_one_trial_none():
    values = [0.1, 0.9, 0.4, 0.6]
    assert tuple(statistics.mean(values, np.array([0, 0, 1, 1]))) == pytest.approx(
        (0.5, np.std(values, ddof=1) / 2)
    )
    assert np.isnan(statistics.mean([0.3]).error)
