"""Swendsen-Wang sweeps against mcising, averaged over the paper's nine temperatures."""

from functools import partial

import measure
from mcising._core import IsingSimulation

import isinglass as ig

BETAS = [0.05 * step for step in range(1, 10)]
SITE_UPDATES = 4_000_000


def nanoseconds_per_site(size: int, beta: float) -> tuple[float, float]:
    sweeps = max(30, SITE_UPDATES // size**2)
    peer = IsingSimulation(size, 1.0, 0.0, 0.0, 0.0, 1, "swendsen_wang", "square")
    peer.sweep(50, temperature=1 / beta)
    theirs = measure.cpu_seconds(partial(peer.sweep, sweeps, temperature=1 / beta)) / sweeps
    # Ours is the public call with its set-up and unpacking, run for about as long as the peer.
    call = partial(ig.sample_ising, size, beta, samples=16, interval=sweeps, thermalization=0)
    ours = measure.cpu_seconds(call) / (16 * sweeps)
    return theirs * 1e9 / size**2, ours * 1e9 / size**2


def main() -> None:
    ig.sample_ising(8, 0.3, samples=1, interval=1, thermalization=0)
    measure.print_header("L", "mcising, ns per site and sweep", "Isinglass", "Ratio")
    for size in (24, 64, 100, 256):
        times = [nanoseconds_per_site(size, beta) for beta in BETAS]
        theirs, ours = (sum(column) / len(BETAS) for column in zip(*times, strict=True))
        measure.print_row(size, f"{theirs:.1f}", f"{ours:.2f}", f"{theirs / ours:.1f}×")


if __name__ == "__main__":
    main()
