"""Means over trials with their errors. Failed trials count in every one.

An error has up to three sources: each trial's own luck, that of an order of batches which trials share, and
that of the one test set. Where few trials or orders estimate it, Student's t widens it to cover 68%.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtri, ndtr, stdtrit

from isinglass.estimates import Estimate
from isinglass.gauge.results import Floats, Integers, Scores
from isinglass.ising.autocorrelation import autocorrelation_time


class _Variance(NamedTuple):
    """A part of a mean's variance, and the degrees of freedom of its estimate."""

    value: float
    freedom: float = np.inf


def _estimate(value: float, *parts: _Variance) -> Estimate:
    """The parts' degrees of freedom combine by the Welch-Satterthwaite equation."""
    variance = sum(part.value for part in parts)
    if not variance > 0:
        return Estimate(float(value), float(variance))
    freedom = variance**2 / max(sum(part.value**2 / part.freedom for part in parts), 1e-9 * variance**2)
    return Estimate(float(value), float(stdtrit(freedom, ndtr(1)) * np.sqrt(variance)))


def _between_trials(values: Floats, groups: Integers | None) -> list[_Variance]:
    """The trials' scatter and, by an analysis of variance, what their groups' means scatter beyond it."""
    count = len(values)
    if count < 2:
        return [_Variance(np.nan)]
    _, group, sizes = np.unique(
        np.arange(count) if groups is None else groups, return_inverse=True, return_counts=True
    )
    scatter = _Variance(values.var(ddof=1) / count, count - 1)
    if len(sizes) in (1, count):
        return [scatter]
    means = np.bincount(group, values) / sizes
    within = np.sum((values - means[group]) ** 2) / (count - len(sizes))
    between = sizes @ (means - values.mean()) ** 2 / (len(sizes) - 1)
    # Counting every chance excess, and no shortfall, would overstate the error. Paull's rule sets a threshold.
    if not between > 2 * fdtri(len(sizes) - 1, count - len(sizes), 0.5) * within:
        return [scatter]
    concentration = sizes @ sizes / count**2
    shared = (between - within) * (len(sizes) - 1) / (count * (1 - concentration))
    return [_Variance(within / count, count - len(sizes)), _Variance(shared * concentration, len(sizes) - 1)]


def _within_classes(rates: Floats, label: Integers) -> Floats:
    return rates - (np.bincount(label, rates) / np.bincount(label))[label]


def _memory(rates: Floats, label: Integers) -> float:
    """How many test samples, which stand in the order of their chains, are worth one independent sample."""
    return max(1, 2 * autocorrelation_time(_within_classes(rates, label)))


def _test_set(first: Scores, second: Scores | None = None) -> _Variance:
    """All trials share one test set, whose noise no number of trials averages away.

    Of the scatter in the samples' hit rates, a part comes from the finite number of trials. That part is
    already in the scatter between trials.
    """
    experiments, label = [first] if second is None else [first, second], first.test.label
    rates, counts = first.hit_rate - (0 if second is None else second.hit_rate), np.bincount(label)
    if counts.min() < 2:
        return _Variance(np.nan)
    variances = np.bincount(label, _within_classes(rates, label) ** 2) / counts
    scatter = _memory(rates, label) * variances - sum(map(_trial_noise, experiments))
    return _Variance(max(0, np.sum(scatter * counts**2 / (counts - 1))) / len(label) ** 2)


def _trial_noise(scores: Scores) -> Floats | float:
    """For each class, the variance of the hit rates if all its samples were equally hard."""
    if scores.class_accuracy is None or len(scores.accuracy) < 2:
        return 0.0
    accuracies, label = scores.class_accuracy, scores.test.label
    of_rates = np.bincount(label, scores.hit_rate**2) / np.bincount(label) - accuracies.mean(axis=0) ** 2
    return (np.mean(accuracies * (1 - accuracies), axis=0) - of_rates) / (len(accuracies) - 1)


def mean(values: Sequence[float] | np.ndarray, groups: Integers | None = None) -> Estimate:
    """`groups` labels the values that are not independent of one another."""
    values = np.asarray(values, float)
    return _estimate(values.mean(), *_between_trials(values, groups))


def accuracy(scores: Scores) -> Estimate:
    return _estimate(
        scores.accuracy.mean(), *_between_trials(scores.accuracy, scores.groups), _test_set(scores)
    )


def accuracy_drop(before: Scores, after: Scores) -> Estimate:
    """Trial by trial, the two experiments share their batches and the test set, so only differences count."""
    if not np.isfinite(before.final_loss).any():  # with nothing to drop from, a drop of zero would mislead
        return Estimate(np.nan, np.nan)
    drops = before.accuracy - after.accuracy
    return _estimate(drops.mean(), *_between_trials(drops, before.groups), _test_set(before, after))


def has_learned(scores: Scores) -> bool:
    """Whether the accuracy is three errors above chance: that of all trials, or of the median one by itself.

    The second keeps one stalled trial among a few, which widens the error, from hiding what the rest learned.
    """
    (value, error), chance = accuracy(scores), scores.test.chance
    independent = len(scores.test.label) / _memory(scores.hit_rate, scores.test.label)
    of_one_trial = np.sqrt(chance * (1 - chance) / independent)
    return bool(value > chance + 3 * error + 1e-12 or np.median(scores.accuracy) > chance + 3 * of_one_trial)


def perfect_fraction(scores: Scores) -> Estimate:
    """Trials that all succeed, or all fail, still leave doubt: half a trial of each kind is assumed for it."""
    perfect, trials = np.where(np.isnan(scores.wrong), np.nan, scores.wrong == 0), len(scores.wrong)
    value, error = mean(perfect, scores.groups)
    smoothed = (perfect.sum() + 0.5) / (trials + 1)
    return Estimate(value, float(np.maximum(error, np.sqrt(smoothed * (1 - smoothed) / trials))))


def correlation(scores: Scores) -> Estimate:
    return mean(scores.correlation, scores.groups)


def unaligned_correlation(scores: Scores) -> Estimate:
    return mean(scores.correlation_unaligned, scores.groups)
