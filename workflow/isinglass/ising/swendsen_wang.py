"""Swendsen-Wang sweeps on the periodic square lattice, 64 spins to a machine word.

The lattice is cut into vertical strips up to 64 sites wide, and each row of a strip is one word. Within
a word, sites joined by horizontal bonds form *runs*, named by the position of their last site.

Most of the clustering needs no search. A run with a bond to the row above simply inherits that run's
label and, later, its new spin; a run without one is a *head* and draws a spin of its own. Only the few
remaining bonds (a run's second way up, and those across a strip's edge or the periodic boundary) can
join two heads, and only they go through union-find. Spins then flow down from the heads, 64 at a time.

Indices are unsigned because Numba checks every signed one for a negative value.
"""

import numpy as np
from numpy.typing import NDArray

from isinglass.kernels.jit import kernel, trailing_zeros
from isinglass.kernels.xoshiro import STREAMS, Words, fill, next_word

Labels = NDArray[np.uint32]
u64 = np.uint64
ZERO, ONE, WIDTH, ALL = u64(0), u64(1), u64(64), u64(2**64 - 1)
# After this many binary digits about one word in thirty still has an undecided bond.
_SHARED_DIGITS = 10


def word_count(size: int) -> int:
    return size * -(-size // 64)


def break_threshold(beta: float) -> np.uint64:
    """exp(-2β), the chance that two equal neighbours stay unbonded, as a 64-bit binary fraction."""
    return u64(min(int(np.exp(-2.0 * beta) * 2.0**64), int(ALL)))


def unpack(lattices: Words, size: int) -> NDArray[np.int8]:
    """Packed lattices (sample, word) as ±1 spins (sample, row, column)."""
    rows = np.ascontiguousarray(lattices.reshape(len(lattices), -1, size).swapaxes(1, 2), dtype="<u8")
    spins = np.unpackbits(rows.view(np.uint8), axis=-1, count=size, bitorder="little").view(np.int8)
    spins *= 2
    spins -= 1
    return spins


@kernel(inline="always")
def _last_column(size: int, strip: int) -> np.uint64:
    return u64(min(size - 64 * strip, 64) - 1)


@kernel
def _find_equal_neighbours(lattice: Words, size: int, bonds: Words) -> None:
    """Mark equal pairs: each site with its right neighbour, then with its upper one."""
    words, strips = u64(lattice.size), lattice.size // size
    for strip in range(strips):
        last = _last_column(size, strip)
        inside = ALL >> (u64(63) - last)
        top, right = u64(strip * size), u64((strip + 1) % strips * size)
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


@kernel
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


@kernel(inline="always")
def _after(marks: np.uint64, links: np.uint64) -> np.uint64:
    """The sites that follow a marked site in their run: the carries of one addition."""
    carried = marks & links
    return (links + carried) ^ links ^ carried


@kernel(inline="always")
def _whole_runs(marks: np.uint64, links: np.uint64) -> np.uint64:
    """All sites of the runs that hold a mark."""
    marks |= _after(marks, links)
    for step in range(6):
        distance = ONE << u64(step)
        marks |= (marks >> distance) & links
        links &= links >> distance
    return marks


@kernel(inline="always")
def _run(word: np.uint64, links: np.uint64, column: np.uint64) -> np.uint64:
    return word * WIDTH + column + trailing_zeros(~links >> (column & u64(63)))


@kernel
def _label_runs(bonds: Words, size: int, words: int, labels: Labels, pairs: Labels) -> int:
    """Give each run its head's label, and list in `pairs` the labels that the remaining bonds join."""
    for site in range(u64(labels.size)):
        labels[site] = site
    strips, listed = words // size, ZERO
    for strip in range(strips):
        last = _last_column(size, strip)
        top, bottom, within = u64(strip * size), u64(strip * size + size - 1), (ONE << last) - ONE
        for word in range(top + ONE, bottom + ONE):
            links, links_above, up = (
                bonds[word] & within,
                bonds[word - ONE] & within,
                bonds[u64(words) + word],
            )
            later = up & _after(up, links)
            first = up ^ later
            while first:
                column = trailing_zeros(first)
                labels[_run(word, links, column)] = labels[_run(word - ONE, links_above, column)]
                first &= first - ONE
            listed = _list_bonds_up(later, up, word, links, word - ONE, links_above, pairs, listed)
        up = bonds[u64(words) + top]
        listed = _list_bonds_up(
            up, up, top, bonds[top] & within, bottom, bonds[bottom] & within, pairs, listed
        )
        right = (strip + 1) % strips
        within_right = (ONE << _last_column(size, right)) - ONE
        for row in range(u64(size)):
            beside = u64(right * size) + row
            pairs[listed] = (top + row) * WIDTH + last
            pairs[listed + ONE] = _run(beside, bonds[beside] & within_right, ZERO)
            listed += u64(2) * (bonds[top + row] >> last)
    return int(listed)


@kernel(inline="always")
def _list_bonds_up(
    chosen: np.uint64,
    up: np.uint64,
    word: np.uint64,
    links: np.uint64,
    above: np.uint64,
    links_above: np.uint64,
    pairs: Labels,
    listed: np.uint64,
) -> np.uint64:
    # The fourth side of a bonded square joins nothing new.
    chosen &= ~((up & links & links_above) << ONE)
    while chosen:
        column = trailing_zeros(chosen)
        pairs[listed] = _run(word, links, column)
        pairs[listed + ONE] = _run(above, links_above, column)
        listed += u64(2)
        chosen &= chosen - ONE
    return listed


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


@kernel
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


@kernel
def _spread_spins(lattice: Words, size: int, bonds: Words, coins: Words) -> None:
    for strip in range(lattice.size // size):
        within, spins = (ONE << _last_column(size, strip)) - ONE, ZERO
        for row in range(u64(size)):
            word = u64(strip * size) + row
            links, up = bonds[word] & within, bonds[u64(lattice.size) + word] if row else ZERO
            heads = ~(links | up | _after(up, links))
            spins = _whole_runs((spins & up) | (coins[word] & heads), links)
            lattice[word] = spins


@kernel
def run_chain(
    lattice: Words, size: int, threshold: np.uint64, state: Words, interval: int, snapshots: Words
) -> None:
    """Advance `lattice` in place, and copy it to the next row of `snapshots` after every `interval` sweeps."""
    words = lattice.size
    padded = -(-2 * words // STREAMS) * STREAMS
    bonds, tied, random = (
        np.zeros(padded, np.uint64),
        np.empty(padded, np.uint64),
        np.empty(padded, np.uint64),
    )
    labels, pairs = np.empty(64 * words, np.uint32), np.empty(2 * 66 * words, np.uint32)
    for snapshot in range(len(snapshots)):
        for _ in range(interval):
            _find_equal_neighbours(lattice, size, bonds)
            _break_bonds(bonds, threshold, state, tied, random)
            listed = _label_runs(bonds, size, words, labels, pairs)
            fill(state, random)
            _merge_heads(labels, pairs, listed, random)
            _spread_spins(lattice, size, bonds, random)
        for word in range(words):
            snapshots[snapshot, word] = lattice[word]
