"""Swendsen-Wang sweeps against mcising: over the paper's nine temperatures, and on each lattice at its transition."""

from functools import partial

import measure
from mcising._core import IsingSimulation

import isinglass as ig
from isinglass.ising.lattice import Lattice

BETAS = [0.05 * step for step in range(1, 10)]
SITE_UPDATES = 4_000_000
SIZES = {"triangular": (12, 20, 50, 150), "honeycomb": (12, 20, 50, 150), "cubic": (6, 10, 22, 46)}


def nanoseconds_per_site(lattice: Lattice, beta: float) -> tuple[float, float]:
    sweeps = max(30, SITE_UPDATES // lattice.sites)
    # mcising's honeycomb has two sites in each of L² cells.
    cells, per_cell = (
        (2 * round(lattice.size / 8**0.5), 2) if lattice.name == "honeycomb" else (lattice.size, 1)
    )
    peer = IsingSimulation(cells, 1.0, 0.0, 0.0, 0.0, 1, "swendsen_wang", lattice.name)
    peer.sweep(50, temperature=1 / beta)
    theirs = measure.cpu_seconds(partial(peer.sweep, sweeps, temperature=1 / beta)) / sweeps
    # Ours is the public call with its set-up and unpacking, run for about as long as the peer.
    call = partial(
        ig.sample_ising, lattice.size, beta, 16, interval=sweeps, thermalization=0, lattice=lattice.name
    )
    ours = measure.cpu_seconds(call) / (16 * sweeps)
    return theirs * 1e9 / (per_cell * cells**lattice.dimensions), ours * 1e9 / lattice.sites


def compare(lattice: Lattice, betas: list[float]) -> None:
    times = [nanoseconds_per_site(lattice, beta) for beta in betas]
    theirs, ours = (sum(column) / len(betas) for column in zip(*times, strict=True))
    measure.print_row(lattice.name, lattice.size, f"{theirs:.1f}", f"{ours:.2f}", f"{theirs / ours:.1f}×")


def main() -> None:
    ig.sample_ising(8, 0.3, samples=1, interval=1, thermalization=0)
    measure.print_header("Lattice", "L", "mcising, ns per site and sweep", "Isinglass", "Ratio")
    for size in (24, 64, 100, 256):
        compare(Lattice("square", size), BETAS)
    for name, sizes in SIZES.items():
        for lattice in (Lattice(name, size) for size in sizes):
            compare(lattice, [lattice.critical_beta])


if __name__ == "__main__":
    main()
