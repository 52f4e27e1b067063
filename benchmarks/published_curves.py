"""A finished `snakemake dos` against the curves of Mele et al.: python published_curves.py RESULTS THEIRS.csv ...

Their curves are not ours to ship. Each table has the columns curve, energy and ln_p, and names its curves
like mnist_P78_ones3, fashion_P392_ones196, mnist10x10_perceptron or mnist10x10_hidden25.
"""

import sys
from pathlib import Path
from typing import Any

import measure
import numpy as np
import pandas as pd

import isinglass as ig


def their_name(curve: Any) -> str:
    if curve.features == 100:
        return f"{curve.data}10x10_{f'hidden{curve.hidden}' if curve.hidden else 'perceptron'}"
    return f"{curve.data.removesuffix('_mnist')}_P{curve.patterns}_ones{curve.ones:.0f}"


def energy_sd(ln_p: np.ndarray) -> float:
    return float(np.sqrt(np.cov(np.arange(len(ln_p)), aweights=np.exp(ln_p), ddof=0)))


def compare_curves(results: Path, ours: pd.DataFrame, tables: tuple[Path, ...]) -> None:
    published = pd.concat(map(pd.read_csv, tables)).groupby("curve")["ln_p"]
    measure.print_header("Curve", "RMS difference in ln g", "SD of E, ours and theirs", "ln p(0), likewise")
    for curve in ours.itertuples():
        name = their_name(curve)
        if (
            name in published.groups
            and len(theirs := published.get_group(name).to_numpy()) == curve.patterns + 1
        ):
            ln_p = ig.load(results / f"dos/curves/{curve.family}.h5").curves[curve.curve].dos.ln_p
            measure.print_row(
                name,
                f"{np.sqrt(np.mean((ln_p - theirs) ** 2)):.3f}",
                f"{energy_sd(ln_p):.1f}, {energy_sd(theirs):.1f}",
                f"{ln_p[0]:.1f}, {theirs[0]:.1f}",
            )


def fit_peaks(ours: pd.DataFrame) -> None:
    """The line through their Fig. 2 (c)."""
    measure.print_header("MNIST, P", "Low peak's E/P without imbalance", "Its slope")
    for patterns, curves in ours[ours.figures.str.contains("fig2")].groupby("patterns"):
        line, covariance = np.polyfit(abs(0.5 - curves.ones / patterns), curves.peak / patterns, 1, cov=True)
        slope, intercept = map(ig.Estimate, line, np.sqrt(np.diag(covariance)))
        measure.print_row(patterns, intercept, slope)


def main(results: Path, *tables: Path) -> None:
    ours = pd.read_csv(results / "dos/curves.csv").query("clone == 'real' and class_count == 2")
    compare_curves(results, ours, tables)
    fit_peaks(ours)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
