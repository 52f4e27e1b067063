"""Every network's accuracy on the ferromagnet and under a gauge, against the exact bound."""

from typing import TypedDict

import numpy as np
import pandas as pd

from isinglass.estimates import Estimate, as_columns
from isinglass.gauge import statistics
from isinglass.gauge.results import Layers, Scores
from isinglass.ising.exact import bayes_accuracy
from isinglass.plots.style import BLACK, BLUE, GREY, ORANGE, PAGE, Plot, letter_panels, literal, new_figure


class Experiments(TypedDict):
    ferro: Scores
    gauge: Scores
    layers: Layers


def _row(name: str, results: Experiments) -> dict[str, object]:
    ferro, gauge = results["ferro"], results["gauge"]
    measured = {
        "accuracy_ferro": statistics.accuracy(ferro),
        "accuracy_gauge": statistics.accuracy(gauge),
        "drop": statistics.accuracy_drop(ferro, gauge),
        "perfect_fraction": statistics.perfect_fraction(gauge),
    }
    row = {"network": name, "weights": results["layers"].weights.sum(), "trials": len(gauge.trial)}
    diverged = [int(np.sum(~np.isfinite(scores.final_loss))) for scores in (ferro, gauge)]
    if diverged[0] == len(ferro.trial):  # with nothing to drop from, a drop of zero would read as a pass
        measured["drop"] = Estimate(np.nan, np.nan)
    return row | {"diverged": sum(diverged)} | as_columns(measured)


def accuracies(networks: dict[str, Experiments]) -> Plot:
    any_scores = next(iter(networks.values()))["gauge"]
    bound, chance = (
        bayes_accuracy(any_scores.size, any_scores.test.betas.tolist()),
        1 / len(any_scores.test.betas),
    )
    table = pd.DataFrame([_row(*network) for network in networks.items()]).assign(bayes_accuracy=bound)

    figure = new_figure(PAGE, 1.2 + 0.42 * len(table))
    levels, drops = figure.subplots(1, 2, sharey=True, width_ratios=[1.7, 1])
    rows = np.arange(len(table))
    for name, label, color, shift in (
        ("ferro", "ferromagnet", BLUE, -0.19),
        ("gauge", "random gauge", ORANGE, 0.19),
    ):
        errors = table[f"accuracy_{name}_error"].fillna(0)
        levels.barh(
            rows + shift,
            table[f"accuracy_{name}"],
            0.36,
            xerr=errors,
            color=color,
            label=label,
            error_kw={"lw": 0.8},
        )
    levels.axvline(bound, color=BLACK, linestyle="--", linewidth=0.8, label=f"exact bound, {bound:.4f}")
    levels.axvline(chance, color=BLACK, linestyle=":", linewidth=0.8, label="chance")
    labels = [
        f"{literal(row.network)}\n{row.trials:,} trial{'s' * (row.trials > 1)}"
        + (f"\n{row.diverged:,} runs diverged" if row.diverged else "")
        for row in table.itertuples()
    ]
    levels.set(
        xlim=(0, 1.02), ylim=(len(table) - 0.4, -0.6), xlabel="Test accuracy", yticks=rows, yticklabels=labels
    )
    drops.axvline(0, color=GREY, linewidth=0.6)
    drops.errorbar(table["drop"], rows, xerr=table.drop_error, fmt="o", color=BLACK)
    for row, drop, error in zip(rows, table["drop"], table.drop_error, strict=True):
        text = f"${round(drop, 3) + 0:.3f}$" + (f" ± {error:.3f}" if np.isfinite(error) else "")
        drops.annotate(
            text,
            (drop, row),
            (0, 5),
            textcoords="offset points",
            ha="center",
            fontsize=6.5,
            bbox={"fc": "white", "lw": 0, "pad": 0.5},
        )
    drops.margins(x=0.3)
    drops.set_xlabel("Drop from ferromagnet to gauge")
    figure.legend(loc="outside lower center", ncols=4)
    letter_panels([levels, drops])
    return Plot(figure, table)
