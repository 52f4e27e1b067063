"""How the other lattices' bonds differ from the square lattice's, for a packed Swendsen-Wang sweep.

`bonds` holds a word for each of the lattice's words and directions: right, up, and a third if there is one.
"""

import numpy as np

from isinglass.ising.packed import (
    ALL,
    ONE,
    WIDTH,
    ZERO,
    Labels,
    last_column,
    list_bonds,
    run_at,
    strip_beside,
    sweep_step,
    u64,
)
from isinglass.kernels.jit import kernel
from isinglass.kernels.xoshiro import Words

_EVEN_COLUMNS = u64(0x5555555555555555)


@sweep_step
def remove_honeycomb_gaps(bonds: Words, words: int) -> None:
    """A site has a bond upward where row + column is odd. A strip has an even number of rows."""
    for word in range(u64(words)):
        bonds[u64(words) + word] &= ~_EVEN_COLUMNS >> (word & ONE)


@kernel(inline="always")
def _below(size: int, row: np.uint64) -> np.uint64:
    return row + ONE if row + ONE < u64(size) else ZERO


@sweep_step
def find_equal_diagonals(spins: Words, size: int, bonds: Words) -> None:
    """Each site against the one below its right neighbour."""
    third = u64(2 * spins.size)
    for strip in range(spins.size // size):
        last = last_column(size, strip)
        inside, top, right = ALL >> (u64(63) - last), u64(strip * size), u64(strip_beside(size, strip) * size)
        for row in range(u64(size)):
            below = _below(size, row)
            diagonal = ((spins[top + below] & inside) >> ONE) | (spins[right + below] << last)
            bonds[third + top + row] = ~(spins[top + row] ^ diagonal) & inside


@sweep_step
def list_diagonals(bonds: Words, size: int, words: int, pairs: Labels, count: int) -> int:
    listed, ups, third = u64(count), u64(words), u64(2 * words)
    for strip in range(words // size):
        last, beside = last_column(size, strip), strip_beside(size, strip)
        top, within = u64(strip * size), (ONE << last) - ONE
        within_right = (ONE << last_column(size, beside)) - ONE
        for row in range(u64(size)):
            word, below = top + row, top + _below(size, row)
            links, links_below, down = bonds[word] & within, bonds[below] & within, bonds[ups + below]
            bonded = bonds[third + word] & within
            # The third side of a bonded triangle joins nothing new.
            chosen = bonded & ~((links & (down >> ONE)) | (down & links_below))
            listed = list_bonds(chosen, bonded, word, links, below, links_below, ONE, pairs, listed)
            corner = u64(beside * size) + _below(size, row)
            pairs[listed] = word * WIDTH + last
            pairs[listed + ONE] = run_at(corner, bonds[corner] & within_right, ZERO)
            listed += u64(2) * (bonds[third + word] >> last)
    return int(listed)


@kernel(inline="always")
def _top_in_next_plane(size: int, words: int, strip: int) -> np.uint64:
    return u64((strip * size + words // size) % words)


@sweep_step
def find_equal_planes(spins: Words, size: int, bonds: Words) -> None:
    """Each site against the one behind it."""
    third = u64(2 * spins.size)
    for strip in range(spins.size // size):
        inside, top = ALL >> (u64(63) - last_column(size, strip)), u64(strip * size)
        behind = _top_in_next_plane(size, spins.size, strip)
        for row in range(u64(size)):
            bonds[third + top + row] = ~(spins[top + row] ^ spins[behind + row]) & inside


@sweep_step
def list_bonds_between_planes(bonds: Words, size: int, words: int, pairs: Labels, count: int) -> int:
    listed, third = u64(count), u64(2 * words)
    for strip in range(words // size):
        top, within = u64(strip * size), (ONE << last_column(size, strip)) - ONE
        behind = _top_in_next_plane(size, words, strip)
        for row in range(u64(size)):
            word, other, bonded = top + row, behind + row, bonds[third + top + row]
            links, other_links = bonds[word] & within, bonds[other] & within
            listed = list_bonds(bonded, bonded, word, links, other, other_links, ZERO, pairs, listed)
    return int(listed)
