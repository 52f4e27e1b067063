"""How the walkers' time is shared out among the levels of a ladder.

A level's variance falls with the trips that reach it, so a flat histogram wastes time on the bulk, and a
level that n trips reach deserves a share of 1/√n. But time *at* a rare level only makes each stay longer.
What brings more trips is time at the few levels on its homeward side, from which it is entered.
"""

import numpy as np

from isinglass.dos.curve import Floats

# What a level passes on to those 0, 1, 2, ... steps nearer home.
_PASSED_ON = np.array([0.05, 0.25, 0.35, 0.25, 0.1])
_VISITS_OF_A_STAY = 16  # a level keeps as much of its share as it needs to be counted this often on each trip


def emphasis(trips: Floats, visits: float) -> Floats:
    """Shares that sum to 1, from the trips to consecutive seen levels and the visits to all."""
    deserved, home = 1 / np.sqrt(trips.clip(1)), int(np.argmax(trips))
    position = np.arange(len(trips))
    shares = np.zeros(len(trips))
    for steps, part in enumerate(_PASSED_ON):
        shares += np.bincount(position + (home - position).clip(-steps, steps), part * deserved, len(trips))
    enough = _VISITS_OF_A_STAY * trips.clip(1) / visits * deserved.sum()
    shares = np.maximum(shares, np.minimum(deserved, enough))
    return shares / shares.sum()
