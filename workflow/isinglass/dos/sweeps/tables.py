"""Curves as tables: one row for each curve, or one for each level."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.sweeps.family import Curve, Family
from isinglass.estimates import as_columns

# For each sweep, the family and the name of each of its curves.
SweepKeys = Mapping[str, Sequence[Sequence[str]]]

_SWEPT = ("separation", "angle", "flipped", "clone", "beta", "gauge", "shuffle", "centre", "draw", "schedule")


def peak(dos: DensityOfStates, two_classes: bool) -> tuple[int, int, int]:
    """The most populated level, and the lowest and highest that it does not exceed by two standard errors.

    With two classes the curve mirrors about P/2, and this is the peak of its lower half.
    """
    candidates = dos.seen & (2 * dos.energy <= dos.energy[-1]) if two_classes else dos.seen
    candidates = candidates if candidates.any() else dos.seen
    energy, ln_g, error = dos.energy[candidates], dos.ln_g[candidates], dos.error[candidates]
    top = np.argmax(ln_g)
    rivals = energy[ln_g >= ln_g[top] - 2 * np.hypot(np.nan_to_num(error, posinf=0), error[top])]
    return int(energy[top]), int(rivals[0]), int(rivals[-1])


def energy_sd(dos: DensityOfStates) -> float:
    """The standard deviation of E over all configurations."""
    p = np.exp(dos.ln_p)
    return float(np.sqrt(p @ (dos.energy - p @ dos.energy) ** 2))


def describe(curve: Curve) -> dict[str, Any]:
    """What was asked for. Sizes come from the patterns, since the config does not know those of a file."""
    recipe = curve.parameters
    names, counts = np.unique(curve.labels, return_counts=True)
    chosen = recipe.get("classes")
    return {
        "data": recipe["data"],
        "features": curve.inputs.shape[1],
        "patterns": len(curve.labels),
        "hidden": recipe["hidden"],
        "class_count": len(names),
        "classes": "/".join(map(str, chosen)) if isinstance(chosen, list) else None,
        "ones": recipe.get("ones") or (int(counts[1]) if len(names) == 2 and "ones" in recipe else None),
    } | {key: recipe.get(key) for key in _SWEPT}


def annotate(curve: Curve) -> dict[str, Any]:
    """What else tells two runs apart, what the reader of a file noticed, and the observables of the best networks."""
    lowest = int(np.argmax(curve.dos.seen))
    observed = {f"{name}_lowest": estimate[lowest] for name, estimate in curve.dos.observables.items()}
    return (
        {key: curve.parameters.get(key) for key in ("size", "scale", "test_patterns")}
        | {key: getattr(curve, key) for key in ("seed", "dropped_rows", "dominant_feature")}
        | as_columns(observed)
    )


def measure(curve: Curve) -> dict[str, Any]:
    dos = curve.dos
    position, low, high = peak(dos, two_classes=len(np.unique(curve.labels)) == 2)
    lowest = np.argmax(dos.seen)
    trusted = dos.energy[dos.resolved & dos.seen]
    return {
        "peak": position,
        "peak_low": low,
        "peak_high": high,
        "energy_sd": energy_sd(dos),
        "lowest_energy": dos.lowest_energy,
        "ln_p_lowest": dos.ln_p[lowest],
        "ln_p_lowest_error": dos.error[lowest],
        "lowest_resolved": trusted[0] if len(trusted) else None,
        "levels_seen": int(dos.seen.sum()),
        "levels_unresolved": int(np.sum(dos.seen & ~dos.resolved)),
        "rms_error": dos.rms_error,
        "converged": dos.converged,
        "moves": dos.moves,
    }


def gather(families: Mapping[str, Family], sweeps: SweepKeys) -> pd.DataFrame:
    """A row for each curve of each sweep. The column `result` holds the Curve itself."""
    rows = []
    for sweep, keys in sweeps.items():
        for family, name in keys:
            curve = families[family].curves[name]
            rows.append(
                {
                    "sweep": sweep,
                    "family": family,
                    "curve": name,
                    **describe(curve),
                    **measure(curve),
                    **annotate(curve),
                }
            )
            rows[-1]["result"] = curve
    whole = ("ones", "flipped", "lowest_resolved", "size", "test_patterns", "seed", "dropped_rows")
    return pd.DataFrame(rows).astype(dict.fromkeys(whole, "Int64"))


def level_table(curves: pd.DataFrame) -> pd.DataFrame:
    """A row for each level of the gathered curves, with its curve's columns."""
    levels = pd.concat({row: curve.dos.to_frame() for row, curve in curves["result"].items()}).droplevel(1)
    return curves.drop(columns="result").dropna(axis="columns", how="all").join(levels)


def curve_table(families: Mapping[str, Family], figures: SweepKeys) -> pd.DataFrame:
    """Each curve once, with the figures that show it."""
    curves = gather(families, figures).drop(columns="result")
    curves["sweep"] = curves.groupby(["family", "curve"])["sweep"].transform(
        lambda names: " ".join(names.unique())
    )
    return curves.drop_duplicates(["family", "curve"]).rename(columns={"sweep": "figures"})
