"""What the paper says of its failures, put to the test, and what each network confuses."""

from typing import TypedDict

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from isinglass.gauge.results import Retries, Scores
from isinglass.gauge.scoring import score
from isinglass.papers.gauge.histograms import count_bars
from isinglass.plots.headings import head_figure
from isinglass.plots.style import BLACK, FIRST, GREY, PAGE, Plot, letter_panels, new_figure

_MOST_LABELS = 10


class Experiments(TypedDict):
    gauge: Scores
    several: Scores
    retries: Retries


def _correlation_groups(axes: Axes, name: str, scores: Scores) -> pd.DataFrame:
    counts, edges = np.histogram(scores.correlation, 50, range=(min(0, scores.correlation.min()), 1 + 1e-9))
    count_bars(axes, edges[:-1], counts, edges[1] - edges[0])
    gauges = scores.test.gauge_index.max() + 1
    axes.set(xlabel="Correlation with the gauges' sum", ylabel="Trials", title=f"{name}, {gauges} gauges")
    return pd.DataFrame({"panel": "correlation, trials", "x": edges[:-1], "y": counts})


def _second_attempts(axes: Axes, scores: Scores, retries: Retries) -> pd.DataFrame:
    again = np.array([]) if retries.block is None else score([retries.block]).wrong
    reach = 1.5 * max([scores.entries / 2, *retries.first_wrong, *again])
    axes.plot([0, reach], [0, reach], color=GREY, linewidth=0.6, linestyle=":")
    axes.plot(retries.first_wrong, again, "o", color=FIRST, alpha=0.45, markeredgewidth=0)
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set(xlim=(-0.4, reach), ylim=(-0.4, reach), xlabel=f"Wrong {scores.unit}, first attempt")
    axes.set_ylabel("With new initial weights")
    outcome = f"{np.sum(again == 0)}/{len(again)} recovered" if len(again) else "No trial failed"
    axes.set_title(outcome, loc="right")
    return pd.DataFrame({"panel": "first error, second error", "x": retries.first_wrong, "y": again})


def _confusion(axes: Axes, name: str, scores: Scores) -> pd.DataFrame:
    betas, shares = scores.test.betas, scores.confusion / scores.confusion.sum(axis=1, keepdims=True)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, origin="lower", aspect="auto")
    ticks = np.arange(0, len(betas), -(-len(betas) // _MOST_LABELS))
    axes.set_xticks(ticks, [f"{beta:.3g}" for beta in betas[ticks]], rotation=90)
    axes.set_yticks(ticks, [f"{beta:.3g}" for beta in betas[ticks]])
    axes.tick_params(which="both", length=0)
    axes.set(xlabel="Predicted β", ylabel="True β", title=f"{name}, one gauge")
    for (true, predicted), share in np.ndenumerate(shares):
        if len(betas) <= _MOST_LABELS and round(100 * share):
            color = "white" if share > 0.55 else BLACK
            axes.text(
                predicted,
                true,
                f"{100 * share:.0f}",
                ha="center",
                va="center",
                fontsize="x-small",
                color=color,
            )
    axes.figure.colorbar(image, ax=axes, label="Share of samples", format=lambda share, _: f"{share:.0%}")
    true_beta, predicted_beta = np.meshgrid(betas, betas, indexing="ij")
    cells = {"x": predicted_beta.ravel(), "y": true_beta.ravel(), "share": shares.ravel()}
    return pd.DataFrame({"panel": "predicted beta, true beta", **cells})


def failures(networks: dict[str, Experiments]) -> Plot:
    figure = new_figure(PAGE, 0.15 + 2.25 * len(networks))
    panels = figure.subplots(len(networks), 3, squeeze=False, width_ratios=[1, 1, 1.15])
    tables = []
    for (groups, attempts, confusion), (name, results) in zip(panels, networks.items(), strict=True):
        parts = [
            _correlation_groups(groups, name.upper(), results["several"]),
            _second_attempts(attempts, results["gauge"], results["retries"]),
            _confusion(confusion, name.upper(), results["gauge"]),
        ]
        tables.append(pd.concat(parts).assign(network=name, **results["gauge"].setting))
    letter_panels(panels.ravel())
    head_figure(figure, {name.upper(): results["gauge"] for name, results in networks.items()})
    return Plot(figure, pd.concat(tables)[["network", "panel", "x", "y", "share", *results["gauge"].setting]])
