"""How the walkers' time is shared out among the levels of a ladder.

A level's variance falls as 1/n with the trips that reach it, so a flat histogram wastes time on the bulk. But
time *at* a rare level only makes each stay longer. What brings more trips is time at the few levels on its
homeward side, from which it is entered.

A level deserves 1/√n where the errors of all levels count. Where a run only waits for trips to its last level,
most of the time follows the feedback of Trebst, Huse and Troyer instead: the rise of 1/n at a step is a
resistance r, which falls with the time h spent there, so that the best time is proportional to √(r h).
"""

import numpy as np

from isinglass.dos.curve import Floats

# What a level passes on to those 0, 1, 2, ... steps nearer home.
_PASSED_ON = np.array([0.05, 0.25, 0.35, 0.25, 0.1])
_BY_FEEDBACK = 0.8
_VISITS_OF_A_STAY = 16  # a level keeps as much of its share as it needs to be counted this often on each trip


def emphasis(trips: Floats, visits: Floats, hopeless: float, waits_for_trips: bool) -> Floats:
    """Shares that sum to 1, for consecutive seen levels. Nothing is spent on raising trips that are `hopeless`."""
    home, position = int(np.argmax(trips)), np.arange(len(trips))
    feeders = position + (home - position).clip(-(steps := np.arange(len(_PASSED_ON))[:, None]), steps)
    # A trip that goes further out has passed a level, even if it was not counted there.
    passing = np.append(np.maximum.accumulate(trips[:home]), np.maximum.accumulate(trips[home:][::-1])[::-1])
    variance = 1 / passing.clip(max(1, hopeless))
    deserved = _as_shares(np.sqrt(variance))
    if waits_for_trips:
        feedback = _as_shares(np.sqrt((variance - variance[feeders[1]]) * (_PASSED_ON @ visits[feeders])))
        deserved = _as_shares((1 - _BY_FEEDBACK) * deserved + _BY_FEEDBACK * feedback)
    shares = np.bincount(feeders.ravel(), np.outer(_PASSED_ON, deserved).ravel(), len(trips))
    enough = _VISITS_OF_A_STAY * trips.clip(1) / visits.sum().clip(1)
    return _as_shares(np.maximum(shares, np.minimum(deserved, enough)))


def _as_shares(values: Floats) -> Floats:
    return values / (values.sum() or 1)
