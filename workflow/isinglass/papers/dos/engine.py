"""Figures about the sampler itself: its agreement with exact results, and its cost."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, ScalarFormatter

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.sweeps.family import EngineCheck, ErrorHistory, Family
from isinglass.dos.sweeps.tables import SweepKeys, gather, level_table
from isinglass.plots import curves as panels
from isinglass.plots.style import (
    BLACK,
    COLORS,
    FIRST,
    GREY,
    PAGE,
    SECOND,
    Plot,
    letter_panels,
    new_figure,
)

_SCHEDULE_NAMES = {"multicanonical": "default", "classic": "classic (the paper's)"}


def validation(families: Mapping[str, Family], sweeps: SweepKeys, check: EngineCheck) -> Plot:
    """Each sweep lists its curves in pairs: sampled, then enumerated."""
    curves = gather(families, sweeps) if sweeps else pd.DataFrame({"result": []})
    cases = []
    for row in range(0, len(curves), 2):
        sampled = curves.iloc[row]
        title = (
            panels.in_words(sampled, ["features", "patterns"]) + "\n" + panels.in_words(sampled, ["hidden"])
        )
        title += f", {sampled['class_count']} classes" if sampled["hidden"] else ""
        cases.append((title, sampled["result"].dos, curves["result"].iloc[row + 1].dos))
    size = round(check.ising.weights**0.5)
    cases.append((f"Ising model\n$L$ = {size}", check.ising, check.exact_ising))

    figure = new_figure(max(PAGE, 1.6 * len(cases)), 5.6)
    above, below = panels.stacked_parts(figure, [3.3, 2.3])
    grid = above.subplots(2, len(cases), squeeze=False, sharex="col", height_ratios=[3, 2])
    for (values, residuals), (title, sampled_dos, exact) in zip(grid.T, cases, strict=True):
        _compare(values, residuals, sampled_dos, exact)
        values.set_title(title, fontsize="small")
    grid[0, 0].set_ylabel(r"$\ln g(E)$")
    grid[1, 0].set_ylabel("sampled − exact")
    above.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    errors = below.subplots()
    histories = _draw_histories(errors, check.histories)
    letter_panels([*grid[0], errors])

    ising = [
        dos.to_frame().assign(sweep="ising", schedule=dos.method) for dos in (check.ising, check.exact_ising)
    ]
    return Plot(figure, pd.concat([*([level_table(curves)] if sweeps else []), *ising, histories]))


def _compare(values: Axes, residuals: Axes, sampled: DensityOfStates, exact: DensityOfStates) -> None:
    dense = len(exact.energy) > 60
    values.plot(exact.energy[exact.seen], exact.ln_g[exact.seen], color=BLACK, linewidth=0.8, label="exact")
    for flags, marker, label in ((sampled.resolved, "o", "sampled"), (~sampled.resolved, "x", None)):
        shown = flags & sampled.seen
        energy = sampled.energy[shown]
        style: dict[str, Any] = {
            "color": FIRST,
            "markersize": 1.2 if dense and label else 3,
            "markerfacecolor": "none",
        }
        values.plot(energy, sampled.ln_g[shown], marker, label=label, zorder=1, **style)
        bars = 2 * sampled.error[shown] if label else None
        difference = sampled.ln_g[shown] - exact.ln_g[shown]
        residuals.errorbar(
            energy, difference, bars, fmt=marker, elinewidth=0.2 if dense else 0.6, capsize=0, **style
        )
    residuals.axhline(0, color=BLACK, linewidth=0.6)
    residuals.set_xlabel("$E$")
    residuals.xaxis.set_major_locator(MaxNLocator(4, integer=True))


def _draw_histories(axes: Axes, histories: Mapping[str, Mapping[str, ErrorHistory]]) -> pd.DataFrame:
    tables = []
    for (schedule, runs), color in zip(histories.items(), cycle([FIRST, SECOND])):
        for number, (name, run) in enumerate(runs.items()):
            label = _SCHEDULE_NAMES[schedule] if number == 0 else None
            axes.plot(run.moves, run.error, color=color, linewidth=0.7, alpha=0.7, label=label)
            axes.plot(run.moves[-1], run.error[-1], "o", color=color, markersize=2.5)
            table = pd.DataFrame({"moves": run.moves, "rms_deviation": run.error})
            tables.append(table.assign(sweep="schedules", curve=name, schedule=schedule))
    ends = np.array([(run.moves[-1], run.error[-1]) for run in next(iter(histories.values())).values()])
    if np.isfinite(ends).all():
        moves, error = np.exp(np.log(ends).mean(axis=0))
        axes.plot(
            [moves / 100, moves],
            [3 * error, 0.3 * error],
            "--",
            color=GREY,
            label=r"$\propto 1/\sqrt{\mathrm{moves}}$",
        )
    axes.set(xscale="log", yscale="log", xlabel="moves of all walkers", ylabel=r"RMS of $\ln g$ − exact")
    axes.set_box_aspect(0.5)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return pd.concat(tables)


def scaling(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    """For each sweep, the moves that its curves took, and below them the first draw's curves."""
    curves = gather(families, sweeps)
    figure = new_figure(max(PAGE, 3.0 * len(sweeps)), 5.2)
    grid = figure.subplots(2, len(sweeps), squeeze=False)
    for cost in grid[0, 1:]:
        cost.sharey(grid[0, 0])
    for (cost, tails), (_, sweep) in zip(grid.T, curves.groupby("sweep", sort=False), strict=True):
        keys = panels.varying(sweep)
        x = next((key for key in keys if key in panels.SYMBOLS), "patterns")
        _draw_cost(
            cost, sweep, x, [key for key in keys if key != x and sweep.groupby(x)[key].nunique().max() > 1]
        )
        load = sweep["patterns"] / sweep["features"]
        fixed_load = (
            f", $P/N$ ≈ {load.mean():.2g}" if "features" in keys and load.max() < 1.05 * load.min() else ""
        )
        cost.set_title(panels.common_words(sweep) + fixed_load)
        panels.draw_tails(tails, sweep)
    letter_panels(grid.flat)
    return Plot(figure, level_table(curves))


def _draw_cost(axes: Axes, curves: pd.DataFrame, x: str, series: list[str]) -> None:
    for (label, line), color in zip(panels.grouped(curves, series), cycle(COLORS)):
        done, cut = line[line["converged"]], line[~line["converged"]]
        typical = line.groupby(x).filter(lambda draws: draws["converged"].all()).groupby(x)["moves"].median()
        axes.plot(typical.index, typical, color=color, linewidth=0.8)
        axes.plot(
            done[x], done["moves"], "o", color=color, markerfacecolor="none", label=label or "converged"
        )
        if len(cut):
            axes.plot(cut[x], cut["moves"], "^", color=SECOND, label="not converged: a lower bound")
    axes.set(yscale="log", xlabel=panels.SYMBOLS[x], ylabel="moves of all walkers")
    if curves[x].min() > 0 and x == "features":
        axes.set_xscale("log")
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter=ScalarFormatter())
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.legend(loc="lower right")
