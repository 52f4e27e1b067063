"""How hard the gauge test is: fewer cold samples, more gauges, and two controls that learn nothing."""

import pandas as pd
from matplotlib.axes import Axes

from isinglass.estimates import as_columns
from isinglass.gauge import statistics
from isinglass.gauge.controls import NEIGHBOUR_PRODUCT, PRINCIPAL_COMPONENT
from isinglass.gauge.results import Scores
from isinglass.gauge.verdict import exact_bound
from isinglass.plots.headings import head_figure
from isinglass.plots.style import (
    BLACK,
    FIRST,
    FOURTH,
    PAGE,
    SECOND,
    THIRD,
    Plot,
    letter_panels,
    new_figure,
)

# Controls have large open markers, so that a network with the same score stays visible inside.
_CONTROL = {"linestyle": "--", "markerfacecolor": "none", "markersize": 7, "linewidth": 0.8}
_STYLES: dict[str, dict] = {
    "fnn": {"color": FIRST, "marker": "o", "label": "FNN (sites)"},
    PRINCIPAL_COMPONENT: {"color": THIRD, "marker": "o", "label": "principal component (sites)", **_CONTROL},
    "cnn": {"color": SECOND, "marker": "s", "label": "CNN (bonds)"},
    NEIGHBOUR_PRODUCT: {"color": FOURTH, "marker": "s", "label": "neighbour product (bonds)", **_CONTROL},
}


def _network_row(name: str, scores: Scores) -> dict[str, object]:
    measured = {
        "wrong_fraction": statistics.mean(scores.wrong / scores.entries, scores.groups),
        "perfect_fraction": statistics.perfect_fraction(scores),
        "correlation": statistics.correlation(scores),
        "accuracy": statistics.accuracy(scores),
    }
    setting = {"gauges": scores.test.gauge_index.max() + 1, "largest_beta": scores.test.betas[-1]}
    return {"method": name, **setting, "trials": len(scores.trial), **as_columns(measured)}


def _control_row(trials: pd.DataFrame) -> dict[str, object]:
    first = trials.iloc[0]
    measured = {
        "wrong_fraction": statistics.mean((trials.wrong / trials.entries).to_numpy()),
        "perfect_fraction": statistics.mean((trials.wrong == 0).where(trials.wrong.notna()).to_numpy()),
        "correlation": statistics.mean(trials.correlation.to_numpy()),
    }
    setting = {"gauges": first.gauges, "largest_beta": first.largest_beta}
    return {"method": first.control, **setting, "trials": len(trials), **as_columns(measured)}


def _curves(axes: Axes, table: pd.DataFrame, x: str, y: str) -> None:
    for method, style in _STYLES.items():
        rows = table[(table.method == method) & table[y].notna()].sort_values(x)
        if len(rows):
            axes.errorbar(rows[x], rows[y], rows[f"{y}_error"].fillna(0), **style)


def limits(networks: dict[str, list[Scores]], controls: list[pd.DataFrame]) -> Plot:
    rows = [_network_row(name, scores) for name, sweep in networks.items() for scores in sweep]
    table = pd.DataFrame(
        rows + [_control_row(trials) for point in controls for _, trials in point.groupby("control")]
    )
    by_beta, by_gauges = table[table.gauges == 1], table[table.largest_beta == table.largest_beta.max()]
    easiest = {
        name.upper(): max(sweep, key=lambda scores: (len(scores.test.betas), -scores.test.gauge_index.max()))
        for name, sweep in networks.items()
    }
    fullest = next(iter(easiest.values()))

    figure = new_figure(PAGE, 5.0)
    wrong, perfect, accuracy, correlation = panels = figure.subplots(2, 2).ravel()
    for axes, column, label in (
        (wrong, "wrong_fraction", "Fraction wrong"),
        (perfect, "perfect_fraction", "Perfect reconstructions"),
    ):
        _curves(axes, by_beta, "largest_beta", column)
        axes.set(xlabel="Largest β in the training data", ylabel=label)
    for axes, column, label in (
        (accuracy, "accuracy", "Test accuracy"),
        (correlation, "correlation", "Correlation with their sum"),
    ):
        _curves(axes, by_gauges, "gauges", column)
        axes.set(xlabel="Number of gauges", ylabel=label, xticks=by_gauges.gauges.unique(), ylim=(0, 1.06))
    perfect.set_ylim(-0.06, 1.06)
    if fullest.test.has_exact_bound:
        accuracy.axhline(
            exact_bound(fullest), color=BLACK, linestyle="-.", linewidth=0.7, label="exact bound"
        )
    accuracy.axhline(fullest.test.chance, color=BLACK, linestyle=":", linewidth=0.7, label="chance")
    entries = {
        label: handle
        for axes in (wrong, accuracy)
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=3, labelspacing=0.8)
    letter_panels(panels)
    head_figure(figure, easiest)
    return Plot(figure, table.assign(**fullest.setting))
