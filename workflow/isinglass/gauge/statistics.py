"""Means over trials with their errors. Failed trials count in every one."""

from collections.abc import Sequence

import numpy as np

from isinglass.estimates import Estimate
from isinglass.gauge.results import Floats, Integers, Scores

ENOUGH_BLOCKS = 8


def _error_across(groups: Integers, values: Floats) -> float:
    """The standard error of the mean, if the groups are independent of one another."""
    sums = np.bincount(groups, values - values.mean())
    return (
        float(np.sqrt(sums @ sums * len(sums) / (len(sums) - 1)) / len(values)) if len(sums) > 1 else np.nan
    )


def mean(values: Sequence[float] | np.ndarray, blocks: Integers | None = None) -> Estimate:
    """Trials of a block share their batch order, so enough blocks give a second error. The larger counts."""
    values = np.asarray(values, float)
    error = _error_across(np.arange(len(values)), values)
    if blocks is not None and blocks.max() + 1 >= ENOUGH_BLOCKS:
        error = max(error, _error_across(blocks, values))
    return Estimate(float(values.mean()), error)


def _test_set_error(hit_rate: Floats, label: Integers) -> float:
    """All trials share one test set, whose noise no number of trials averages away."""
    classes = [hit_rate[label == value] for value in np.unique(label)]
    if min(map(len, classes)) < 2:
        return np.nan
    return float(np.sqrt(sum(len(rates) * rates.var(ddof=1) for rates in classes)) / len(label))


def accuracy(scores: Scores) -> Estimate:
    value, error = mean(scores.accuracy, scores.block)
    return Estimate(value, float(np.hypot(error, _test_set_error(scores.hit_rate, scores.test.label))))


def accuracy_drop(before: Scores, after: Scores) -> Estimate:
    """The two experiments share the test set, so its noise enters only through their difference."""
    first, second = mean(before.accuracy, before.block), mean(after.accuracy, after.block)
    shared = _test_set_error(before.hit_rate - after.hit_rate, before.test.label)
    return Estimate(first.value - second.value, float(np.linalg.norm([first.error, second.error, shared])))


def perfect_fraction(scores: Scores) -> Estimate:
    return mean(np.where(np.isnan(scores.wrong), np.nan, scores.wrong == 0), scores.block)


def correlation(scores: Scores) -> Estimate:
    return mean(scores.correlation, scores.block)


def unaligned_correlation(scores: Scores) -> Estimate:
    return mean(scores.correlation_unaligned, scores.block)
