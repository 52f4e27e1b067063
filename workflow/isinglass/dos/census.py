"""Counting the configurations of a sparse level one by one.

The lowest levels of a hard problem hold a handful of configurations that are seldom reached, so the time
spent there measures their number poorly. Once several walkers have found each of them independently, and none
has been found by only a few, the list is all but certain to be complete.
"""

from dataclasses import replace

import numpy as np

from isinglass.dos.curve import Counts, Flags, Floats
from isinglass.dos.samples import Samples

SIEVE_SIZE = 1024  # of a level that is watched
LARGEST_WATCHED = 8.0  # in ln g, allowing for a poor estimate
_FEWEST_FINDERS = 4
_FEWEST_TRIPS = 64


def noted(sightings: Samples, new: Samples, mirror: Flags | None) -> Samples:
    """Each configuration once for each walker that found it, and as the same one of two mirror images."""
    if mirror is not None:
        is_image = np.unpackbits(new.bits, axis=1)[:, mirror.argmax(), None]
        new = replace(new, bits=new.bits ^ is_image * np.packbits(mirror))
    both = sightings.joined([new])
    return both[
        np.unique(both.names() * (both.source.max(initial=0) + 1) + both.source, return_index=True)[1]
    ]


def complete_counts(sightings: Samples, fold: Counts, trips: Floats) -> Counts:
    """For each entry, its distinct configurations if the list can be trusted, or else 0."""
    if not len(sightings):
        return np.zeros(len(trips), np.int64)
    _, first, finders = np.unique(sightings.names(), return_index=True, return_counts=True)
    entries = fold[sightings.level[first]]
    counts = np.bincount(entries, minlength=len(trips))
    counts[entries[finders < _FEWEST_FINDERS]] = 0
    return np.where(trips >= _FEWEST_TRIPS, counts, 0)
