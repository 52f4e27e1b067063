"""Scans of the capacity against the load, beside the replica theory."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from isinglass.dos.capacity import Capacity
from isinglass.dos.theory import Labels, critical_alpha, replica_theory
from isinglass.plots.style import GREY, MARKERS, SECOND, axes_or_new, ink, ordered_colors

_LABELS = {
    "entropy": r"entropy at zero error, $\langle\ln g(0)\rangle/N$",
    "solvable": "fraction of draws with a solution",
    "test_error": "test error of the solutions",
}
TITLES = {"random": "random labels", "teacher": "teacher"}


def theory_for(scans: Sequence[Capacity]) -> pd.DataFrame:
    """Over the scans' range of loads, with a point on either side of the capacity."""
    labels, largest = cast(Labels, scans[0].labels), max(scan.alpha[-1] for scan in scans)
    edge = critical_alpha(labels) + np.array([-1e-6, 1e-6])
    alphas = np.union1d(np.linspace(0, 1.03 * largest, 60), edge[edge < largest])
    return replica_theory(alphas, labels).assign(
        labels=labels, solvable=(alphas < edge[1]) | (labels == "teacher")
    )


def plot_capacity(scans: Sequence[Capacity], axes: Axes | None, quantity: str) -> Axes:
    """The scans have the same kind of labels. An open marker has unconverged draws in its mean."""
    if quantity not in _LABELS:
        raise ValueError(f"quantity must be one of {', '.join(_LABELS)}, not {quantity!r}")
    axes, theory = axes_or_new(axes), theory_for(scans)
    axes.plot(theory["alpha"], theory[quantity], color=ink(), linewidth=0.9, label=r"replicas, $N\to\infty$")
    capacity = critical_alpha(cast(Labels, scans[0].labels))
    axes.axvline(
        capacity, ymax=0.45, color=GREY, linestyle=":", linewidth=0.8, label=rf"$\alpha$ = {capacity:.3f}"
    )
    for scan, color, marker in zip(scans, ordered_colors(len(scans)), cycle(MARKERS)):
        table = scan.to_frame()
        rough = table[table["unconverged"] > 0]
        label = f"$N$ = {scan.features}, {len(scan.ln_g):,} draws"
        style: dict[str, Any] = {"color": color, "marker": marker, "linewidth": 0.5}
        line = "-" if quantity == "solvable" else "none"
        axes.errorbar(
            scan.alpha, table[quantity], table[f"{quantity}_error"], linestyle=line, label=label, **style
        )
        axes.plot(
            rough["alpha"], rough[quantity], linestyle="none", markerfacecolor="white", zorder=3, **style
        )
        if quantity == "solvable" and table["undecided"].any():
            upper = table["solvable"] + table["undecided"] / table["draws"]
            axes.fill_between(scan.alpha, table["solvable"], upper, color=SECOND, alpha=0.25, linewidth=0)
    _explain_doubts(axes, pd.concat(scan.to_frame() for scan in scans), quantity)
    axes.set(xlabel=r"load $\alpha = P/N$", ylabel=_LABELS[quantity], title=TITLES[scans[0].labels])
    axes.set_xlim(left=0)
    axes.legend(
        loc="upper right" if quantity == "entropy" else "lower left", labelspacing=0.3, fontsize="x-small"
    )
    return axes


def _explain_doubts(axes: Axes, table: pd.DataFrame, quantity: str) -> None:
    counts = table[["unconverged", "undecided", "unsolvable", "draws", "tested"]].sum()
    if counts["unconverged"]:
        label = f"with unconverged draws ({counts['unconverged']:,})"
        axes.plot([], [], "o", color=GREY, markerfacecolor="white", label=label)
    if quantity == "solvable" and counts["undecided"]:
        axes.fill_between(
            [], [], color=SECOND, alpha=0.25, linewidth=0, label=f"undecided ({counts['undecided']:,})"
        )
    if quantity == "entropy" and (empty := counts["unsolvable"] + counts["undecided"]):
        axes.plot([], [], " ", label=f"no solution, counted as 0 ({empty:,})")
    if quantity == "test_error" and (untested := counts["draws"] - counts["tested"]):
        axes.plot([], [], " ", label=f"no solution to test ({untested:,})")
