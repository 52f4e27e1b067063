"""A lattice with 64 spins to a machine word.

Each plane is cut into vertical strips up to 64 sites wide, and each row of a strip is one word. Within a
word, sites joined by horizontal bonds (its *links*) form *runs*, named by the position of their last site.

Indices are unsigned because Numba checks every signed one for a negative value.
"""

import numpy as np
from numpy.typing import NDArray

from isinglass.ising.lattice import Lattice, Spins
from isinglass.kernels.jit import kernel, trailing_zeros
from isinglass.kernels.xoshiro import Words

Labels = NDArray[np.uint32]
u64 = np.uint64
ZERO, ONE, WIDTH, ALL = u64(0), u64(1), u64(64), u64(2**64 - 1)
# A step of a sweep allocates nothing, and counting references to its arrays would slow small lattices down.
sweep_step = kernel(_nrt=False)


def word_count(lattice: Lattice) -> int:
    return lattice.sites // lattice.size * -(-lattice.size // 64)


def unpack(packed: Words, lattice: Lattice) -> Spins:
    """Packed lattices (sample, word) as ±1 spins (sample, *shape)."""
    strips = packed.reshape(len(packed), *lattice.shape[:-2], -1, lattice.size)
    rows = np.ascontiguousarray(strips.swapaxes(-1, -2), dtype="<u8")
    spins = np.unpackbits(rows.view(np.uint8), axis=-1, count=lattice.size, bitorder="little").view(np.int8)
    spins *= 2
    spins -= 1
    return spins


@kernel(inline="always")
def _within_plane(size: int, strip: int) -> int:
    """Strips are numbered on through the planes. Only a wide cubic lattice has to pay for a division."""
    per_plane = (size + 63) >> 6
    return 0 if per_plane == 1 else strip if strip < per_plane else strip % per_plane


@kernel(inline="always")
def last_column(size: int, strip: int) -> np.uint64:
    return u64(min(size - 64 * _within_plane(size, strip), 64) - 1)


@kernel(inline="always")
def strip_beside(size: int, strip: int) -> int:
    """The strip to the right, in the same plane."""
    position = _within_plane(size, strip)
    return strip + 1 if 64 * (position + 1) < size else strip - position


@kernel(inline="always")
def after(marks: np.uint64, links: np.uint64) -> np.uint64:
    """The sites that follow a marked site in their run: the carries of one addition."""
    carried = marks & links
    return (links + carried) ^ links ^ carried


@kernel(inline="always")
def whole_runs(marks: np.uint64, links: np.uint64) -> np.uint64:
    """All sites of the runs that hold a mark."""
    marks |= after(marks, links)
    for step in range(6):
        distance = ONE << u64(step)
        marks |= (marks >> distance) & links
        links &= links >> distance
    return marks


@kernel(inline="always")
def run_at(word: np.uint64, links: np.uint64, column: np.uint64) -> np.uint64:
    return word * WIDTH + column + trailing_zeros(~links >> (column & u64(63)))


@kernel(inline="always")
def list_bonds(
    chosen: np.uint64,
    bonded: np.uint64,
    word: np.uint64,
    links: np.uint64,
    other: np.uint64,
    other_links: np.uint64,
    shift: np.uint64,
    pairs: Labels,
    listed: np.uint64,
) -> np.uint64:
    """Append the runs that the `chosen` of the `bonded` sites join, to those `shift` columns on in `other`."""
    # A second bond between the same two runs joins nothing new.
    chosen &= ~after(bonded, links & (other_links >> shift))
    while chosen:
        column = trailing_zeros(chosen)
        pairs[listed] = run_at(word, links, column)
        pairs[listed + ONE] = run_at(other, other_links, column + shift)
        listed += u64(2)
        chosen &= chosen - ONE
    return listed
