"""The errors of means over trials, against the scatter of simulated studies."""

from types import SimpleNamespace

import numpy as np
import pytest

from isinglass.gauge import statistics

LABEL, REPEATS = np.repeat([0, 1], 100), 600
# One block in four orders, five blocks, and a user's trials.
GROUPS = [np.arange(32) % 4, np.r_[np.arange(12) % 4, np.repeat([4, 5, 6, 7], 12)], np.arange(3)]


def experiment(rng, difficulty, skill, groups):
    """Trials that share a test set of easy and hard samples, and guess at the hardest."""
    skill = skill + rng.normal(0, 0.02, len(groups))
    correct = (difficulty < skill[:, None]) | (rng.random((len(groups), 200)) < 0.5)
    return SimpleNamespace(
        accuracy=correct.mean(axis=1),
        class_accuracy=correct.reshape(-1, 2, 100).mean(axis=2),
        final_loss=np.ones(len(groups)),
        groups=groups,
        hit_rate=correct.mean(axis=0),
        test=SimpleNamespace(label=LABEL),
    )


@pytest.mark.parametrize("groups", GROUPS, ids=["one block", "five blocks", "three trials"])
@pytest.mark.parametrize(("luck", "repeated"), [(0.0, 1), (0.1, 1), (0.0, 4)])
def test_errors_cover_the_truth_two_times_in_three(groups, luck, repeated):
    """`luck` is that of an order of batches, and `repeated` samples stand for a correlated chain."""
    rng, pulls = np.random.default_rng(1), []
    for _ in range(REPEATS):
        difficulty, shared = np.repeat(rng.random(200 // repeated), repeated), rng.normal(0, luck, 8)[groups]
        before = experiment(rng, difficulty, 0.6 + shared, groups)
        after = experiment(rng, difficulty, 0.5 + shared / 2, groups)
        accuracy, drop = statistics.accuracy(before), statistics.accuracy_drop(before, after)
        pulls.append([(accuracy.value - 0.8) / accuracy.error, (drop.value - 0.05) / drop.error])
    # The repeats give a share to 0.02, and a variance cut off at zero errs to the safe side.
    # Leaving out the orders, the test set or its chain gives 0.5 or less.
    assert np.mean(np.abs(pulls) < 1, axis=0) == pytest.approx(0.683, abs=0.1)


def test_few_trials_widen_the_standard_error_by_students_t_and_one_has_none():
    values = [0.1, 0.9, 0.4, 0.6]
    assert tuple(statistics.mean(values)) == pytest.approx(
        (0.5, 1.197 * np.std(values, ddof=1) / 2), rel=1e-3
    )
    assert np.isnan(statistics.mean([0.3]).error)


def test_a_few_perfect_trials_do_not_make_a_fraction_certain():
    fraction = statistics.perfect_fraction(SimpleNamespace(wrong=np.zeros(8), groups=np.arange(8)))
    assert fraction.value == 1 and 0.05 < fraction.error < 0.15
