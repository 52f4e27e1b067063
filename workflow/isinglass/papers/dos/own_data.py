"""Beyond the paper: all that is known of one data set, beside its Gaussian clones."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.sweeps.family import Family
from isinglass.dos.sweeps.tables import SweepKeys, gather, level_table
from isinglass.plots import curves as panels
from isinglass.plots.levels import LABELS, draw_levels, mark_unresolved
from isinglass.plots.style import (
    BLACK,
    FIRST,
    GREY,
    PAGE,
    SECOND,
    Plot,
    letter_panels,
    literal,
    new_figure,
    ordered_colors,
)

_CLONE_COLORS = {"real": BLACK, "gm": FIRST, "iso": SECOND}
_MOST_PARTS = 4
_BAND: dict[str, Any] = {"alpha": 0.25, "linewidth": 0}


def own_data(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    curves = gather(families, sweeps)
    parts = _parts(curves)
    heading = [f"{literal(next(iter(sweeps)))}: {panels.common_words(curves)}", *_remarks(curves)]
    figure = new_figure(PAGE, 0.15 + 0.15 * len(heading) + 4.3 * len(parts))
    grid, heats = figure.subplots(2 * len(parts), 2).reshape(-1, 4), []
    for (linear, log, heat, test), (title, part) in zip(grid, parts, strict=True):
        groups = [group for _, group in panels.grouped(part, panels.varying(part))]
        by_clone = (
            [_CLONE_COLORS[group["clone"].iloc[0]] for group in groups]
            if panels.varying(part) == ["clone"]
            else []
        )
        colors = by_clone or ordered_colors(len(groups))
        panels.draw_row(linear, log, part, colors, _draw_density)
        linear.set_title(title)
        heats += [_draw_heat(heat, group, color) for group, color in zip(groups, colors, strict=True)]
        if any(dos.test_error for dos in _results(part)):
            _draw_test_error(test, groups, colors)
        else:
            test.remove()
            row = heat.get_subplotspec().rowspan.start
            heat.set_subplotspec(heat.get_gridspec()[row, :])
    figure.suptitle("\n".join(heading), fontsize="medium")
    letter_panels(figure.axes)
    return Plot(figure, pd.concat([level_table(curves).astype({"energy": "Int64"}), *heats]))


def _parts(curves: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """The data beside its clones, for each value of what else is swept. A long sweep gets a part for each clone."""
    others = panels.varying(curves, "clone")
    if curves["clone"].nunique() < 2:
        return [("", curves)]
    parts = list(panels.grouped(curves, others))
    is_short = len(parts) <= _MOST_PARTS and "separation" not in others  # which the data does not have
    return parts if is_short else list(panels.grouped(curves, ["clone"]))


def _remarks(curves: pd.DataFrame) -> list[str]:
    real = curves[curves["clone"] == "real"]
    dropped, tested = (curves[key].fillna(0).max() for key in ("dropped_rows", "test_patterns"))
    counts = [f"{tested:,} test patterns"] * bool(tested) + [f"incomplete rows dropped: {dropped:,}"] * bool(
        dropped
    )
    warnings = [
        f"The feature “{literal(name[:40])}” decides nearly every sign. Set scale: true to even out the features."
        for name in real["dominant_feature"].dropna().unique()
    ]
    return [", ".join(counts)] * bool(counts) + warnings


def _results(draws: pd.DataFrame) -> list[DensityOfStates]:
    return [curve.dos for curve in draws["result"]]


def _draw_band(axes: Axes, x: np.ndarray, values: np.ndarray, color: Any, label: str | None = None) -> None:
    """The mean and range of (draw, x) where every draw has a value, and elsewhere a dot for each that has."""
    mean = values.mean(axis=0)
    axes.plot(x, mean, color=color, label=label)
    axes.fill_between(x, values.min(axis=0), values.max(axis=0), color=color, gid="draws", **_BAND)
    joined = np.pad(np.isfinite(mean), 1)
    apart = ~(joined[1:-1] & (joined[:-2] | joined[2:]))
    axes.plot(x[apart], values[:, apart].T, ".", color=color, markersize=2)


def _draw_over_levels(
    axes: Axes, results: list[DensityOfStates], values: Any, color: Any, label: str | None = None
) -> None:
    x = results[0].energy / results[0].energy[-1]
    trusted = np.array([dos.resolved for dos in results]) & np.isfinite(values)
    _draw_band(axes, x, np.where(trusted, values, np.nan), color, label)
    for dos, row in zip(results, values, strict=True):
        mark_unresolved(axes, x, row, dos.seen & ~dos.resolved, color, None)


def _draw_density(linear: Axes, log: Axes, draws: pd.DataFrame, color: Any, label: str) -> None:
    results = _results(draws)
    if len(results) == 1:
        panels.draw_pair(linear, log, results[0], color, label=label, zorder=3)
        return
    ln_p = np.array([dos.ln_p for dos in results])
    _draw_over_levels(linear, results, results[0].energy[-1] * np.exp(ln_p), color)
    _draw_over_levels(log, results, ln_p, color, ", ".join(filter(None, [label, f"{len(results)} draws"])))


def _draw_heat(axes: Axes, draws: pd.DataFrame, color: Any) -> pd.DataFrame:
    """Only as far as resolved levels carry the weight. Returns the numbers."""
    betas = np.geomspace(0.2 / draws["patterns"].iloc[0], 12, 80)
    tables = [dos.thermodynamics(betas) for dos in _results(draws)]
    heat = np.array([table["specific_heat"].where(table["resolved"]) for table in tables])
    if len(tables) > 1:
        _draw_band(axes, betas, heat, color)
    else:
        band = 2 * tables[0]["specific_heat_error"].where(tables[0]["resolved"])
        axes.plot(betas, heat[0], color=color, zorder=3)
        axes.fill_between(betas, heat[0] - band, heat[0] + band, color=color, **_BAND)
    axes.set(
        xscale="log",
        xlabel=r"inverse temperature $\beta$",
        ylabel=r"specific heat $\beta^2\,\mathrm{Var}(E)$",
    )
    columns = ["beta", "specific_heat", "specific_heat_error", "resolved"]
    rows = pd.concat(dict(zip(draws.index, tables, strict=True)))[columns].droplevel(1)
    return (
        draws.drop(columns="result")
        .dropna(axis="columns", how="all")
        .join(rows.rename(columns={"beta": "inverse_temperature"}))
    )


def _draw_test_error(axes: Axes, groups: list[pd.DataFrame], colors: Sequence[Any]) -> None:
    for group, color in zip(groups, colors, strict=True):
        tested = [dos for dos in _results(group) if dos.test_error]
        errors = [dos.observables["test_error"] for dos in tested]
        if len(tested) > 1:
            _draw_over_levels(axes, tested, np.array([error.value for error in errors]), color)
        elif tested:
            draw_levels(
                axes, tested[0].energy / tested[0].energy[-1], errors[0], tested[0], color=color, zorder=3
            )
    axes.axline((0, 0), slope=1, color=GREY, linestyle=":", linewidth=0.8, label="equal errors")
    axes.set(
        xlabel="training error $E/P$", ylabel=LABELS["test_error"], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02)
    )
    axes.legend(loc="upper left")
