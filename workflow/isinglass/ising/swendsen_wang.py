"""Swendsen-Wang sweeps on a packed lattice (see packed.py for words, strips, links and runs).

Most of the clustering needs no search. A run with a bond to the row above simply inherits that run's
label and, later, its new spin; a run without one is a *head* and draws a spin of its own. Only the few
remaining bonds (a run's second way up, those across a strip's edge or the periodic boundary, and those in a
third direction) can join two heads, and only they go through union-find. Spins then flow down from the
heads, 64 at a time.
"""

import numpy as np

from isinglass.ising import further_bonds
from isinglass.ising.packed import (
    ALL,
    ONE,
    WIDTH,
    ZERO,
    Labels,
    after,
    last_column,
    list_bonds,
    run_at,
    strip_beside,
    sweep_step,
    u64,
    whole_runs,
)
from isinglass.kernels.jit import kernel, trailing_zeros
from isinglass.kernels.xoshiro import STREAMS, Words, fill, next_word

# How a kernel is told its lattice.
CODES = {"square": 0, "honeycomb": 1, "triangular": 2, "cubic": 3}
_SQUARE, _HONEYCOMB, _TRIANGULAR, _CUBIC = CODES.values()
# After this many binary digits about one word in thirty still has an undecided bond.
_SHARED_DIGITS = 10


def break_threshold(beta: float) -> np.uint64:
    """exp(-2β), the chance that two equal neighbours stay unbonded, as a 64-bit binary fraction."""
    return u64(min(int(np.exp(-2.0 * beta) * 2.0**64), int(ALL)))


@sweep_step
def _find_equal_neighbours(lattice: Words, size: int, bonds: Words) -> None:
    """Mark equal pairs: each site with its right neighbour, then with its upper one."""
    words, strips = u64(lattice.size), lattice.size // size
    for strip in range(strips):
        last = last_column(size, strip)
        inside = ALL >> (u64(63) - last)
        top, right = u64(strip * size), u64(strip_beside(size, strip) * size)
        for row in range(u64(size)):
            spins = lattice[top + row] & inside
            bonds[top + row] = ~(spins ^ ((spins >> ONE) | (lattice[right + row] << last))) & inside
        bonds[words + top] = ~(lattice[top] ^ lattice[top + u64(size - 1)]) & inside
        for row in range(u64(size - 1)):
            bonds[words + top + row + ONE] = ~(lattice[top + row + ONE] ^ lattice[top + row]) & inside


@kernel(inline="always")
def _compare_digit(bonds: Words, tied: Words, word: int, random: np.uint64, digit: np.uint64) -> None:
    """One binary digit of 64 comparisons "random number < threshold", each of which breaks a bond."""
    bonds[word] &= ~(tied[word] & ~random & digit)
    tied[word] &= ~(random ^ digit)


@sweep_step
def _break_bonds(bonds: Words, threshold: np.uint64, state: Words, tied: Words, random: Words) -> None:
    for word in range(u64(bonds.size)):
        tied[word] = bonds[word]
    for place in range(_SHARED_DIGITS):
        digit = ZERO - ((threshold >> u64(63 - place)) & ONE)
        fill(state, random)
        for word in range(u64(bonds.size)):
            _compare_digit(bonds, tied, word, random[word], digit)
    for word in range(u64(bonds.size)):
        place = _SHARED_DIGITS
        while tied[word] and place < 64:
            digit = ZERO - ((threshold >> u64(63 - place)) & ONE)
            _compare_digit(bonds, tied, word, next_word(state, 0), digit)
            place += 1


@sweep_step
def _label_runs(bonds: Words, size: int, words: int, labels: Labels, pairs: Labels) -> int:
    """Give each run its head's label, and list in `pairs` the labels that the remaining bonds join."""
    for site in range(u64(labels.size)):
        labels[site] = site
    strips, listed = words // size, ZERO
    for strip in range(strips):
        last = last_column(size, strip)
        top, bottom, within = u64(strip * size), u64(strip * size + size - 1), (ONE << last) - ONE
        for word in range(top + ONE, bottom + ONE):
            links, links_above, up = (
                bonds[word] & within,
                bonds[word - ONE] & within,
                bonds[u64(words) + word],
            )
            later = up & after(up, links)
            first = up ^ later
            while first:
                column = trailing_zeros(first)
                labels[run_at(word, links, column)] = labels[run_at(word - ONE, links_above, column)]
                first &= first - ONE
            listed = list_bonds(later, up, word, links, word - ONE, links_above, ZERO, pairs, listed)
        up = bonds[u64(words) + top]
        listed = list_bonds(
            up, up, top, bonds[top] & within, bottom, bonds[bottom] & within, ZERO, pairs, listed
        )
        right = strip_beside(size, strip)
        within_right = (ONE << last_column(size, right)) - ONE
        for row in range(u64(size)):
            beside = u64(right * size) + row
            pairs[listed] = (top + row) * WIDTH + last
            pairs[listed + ONE] = run_at(beside, bonds[beside] & within_right, ZERO)
            listed += u64(2) * (bonds[top + row] >> last)
    return int(listed)


@kernel(inline="always")
def _root(labels: Labels, run: np.uint32) -> np.uint32:
    """Nearly every path is short, so the first steps are taken without a branch to mispredict."""
    head = labels[run]
    step = labels[head]
    root = labels[labels[step]]
    while labels[root] != root:
        labels[root] = labels[labels[root]]
        root = labels[root]
    labels[head] = labels[step] = root
    return root


@sweep_step
def _merge_heads(labels: Labels, pairs: Labels, listed: int, coins: Words) -> None:
    """Join the listed pairs' clusters, and give every head the coin of its cluster's root."""
    merged = ZERO
    for pair in range(u64(listed // 2)):
        a, b = _root(labels, pairs[pair + pair]), _root(labels, pairs[pair + pair + ONE])
        labels[max(a, b)] = min(a, b)
        pairs[merged] = max(a, b)
        merged += u64(a != b)
    # A head points to one that lost its independence later or never, so this order finds final coins.
    for position in range(merged):
        head = u64(pairs[merged - ONE - position])
        root = u64(labels[head])
        differs = ((coins[root // WIDTH] >> (root % WIDTH)) ^ (coins[head // WIDTH] >> (head % WIDTH))) & ONE
        coins[head // WIDTH] ^= differs << (head % WIDTH)


@sweep_step
def _spread_spins(lattice: Words, size: int, bonds: Words, coins: Words) -> None:
    for strip in range(lattice.size // size):
        within, spins = (ONE << last_column(size, strip)) - ONE, ZERO
        for row in range(u64(size)):
            word = u64(strip * size) + row
            links, up = bonds[word] & within, bonds[u64(lattice.size) + word] if row else ZERO
            heads = ~(links | up | after(up, links))
            spins = whole_runs((spins & up) | (coins[word] & heads), links)
            lattice[word] = spins


@sweep_step
def _find_all_equal(lattice: Words, code: int, size: int, bonds: Words) -> None:
    _find_equal_neighbours(lattice, size, bonds)
    if code == _HONEYCOMB:
        further_bonds.remove_honeycomb_gaps(bonds, lattice.size)
    elif code == _TRIANGULAR:
        further_bonds.find_equal_diagonals(lattice, size, bonds)
    elif code == _CUBIC:
        further_bonds.find_equal_planes(lattice, size, bonds)


@sweep_step
def _label_all(bonds: Words, code: int, size: int, words: int, labels: Labels, pairs: Labels) -> int:
    listed = _label_runs(bonds, size, words, labels, pairs)
    if code == _TRIANGULAR:
        return further_bonds.list_diagonals(bonds, size, words, pairs, listed)
    if code == _CUBIC:
        return further_bonds.list_bonds_between_planes(bonds, size, words, pairs, listed)
    return listed


@kernel
def run_chain(
    lattice: Words, code: int, size: int, threshold: np.uint64, state: Words, interval: int, snapshots: Words
) -> None:
    """Advance `lattice` in place, and copy it to the next row of `snapshots` after every `interval` sweeps."""
    words, directions = lattice.size, 3 if code in (_TRIANGULAR, _CUBIC) else 2
    padded = -(-directions * words // STREAMS) * STREAMS
    bonds, tied, random = (
        np.zeros(padded, np.uint64),
        np.empty(padded, np.uint64),
        np.empty(padded, np.uint64),
    )
    labels, pairs = np.empty(64 * words, np.uint32), np.empty(2 * 66 * (directions - 1) * words, np.uint32)
    for snapshot in range(len(snapshots)):
        for _ in range(interval):
            _find_all_equal(lattice, code, size, bonds)
            _break_bonds(bonds, threshold, state, tied, random)
            listed = _label_all(bonds, code, size, words, labels, pairs)
            fill(state, random)
            _merge_heads(labels, pairs, listed, random)
            _spread_spins(lattice, size, bonds, random)
        for word in range(words):
            snapshots[snapshot, word] = lattice[word]
