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


def main(results: Path, *tables: Path) -> None:
    published = pd.concat(map(pd.read_csv, tables)).groupby("curve")["ln_p"]
    ours = pd.read_csv(results / "dos/curves.csv").query("clone == 'real' and class_count == 2")
    measure.print_header("Curve", "RMS difference in ln g")
    for curve in ours.itertuples():
        name = their_name(curve)
        if name in published.groups and len(theirs := published.get_group(name)) == curve.patterns + 1:
            dos = ig.load(results / f"dos/curves/{curve.family}.h5").curves[curve.curve].dos
            measure.print_row(name, f"{np.sqrt(np.mean((dos.ln_p - theirs) ** 2)):.3f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
