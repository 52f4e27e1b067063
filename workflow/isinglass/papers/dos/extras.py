"""Beyond the paper: Ising snapshots as patterns."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from isinglass.dos.sweeps.family import Family
from isinglass.dos.sweeps.tables import SweepKeys, gather, level_table
from isinglass.ising.lattice import Lattice
from isinglass.plots import curves as panels
from isinglass.plots.style import (
    BLACK,
    GREY,
    PAGE,
    Plot,
    letter_panels,
    new_figure,
    ordered_colors,
)


def ising(families: Mapping[str, Family], sweeps: SweepKeys) -> Plot:
    curves = gather(families, sweeps)
    figure = new_figure(PAGE, 4.8)
    (linear, log), (width, check) = grid = figure.subplots(2, 2)
    keys = panels.varying(curves, "gauge") or ["beta"]
    groups = list(panels.grouped(curves, keys))
    colors = dict(zip((label for label, _ in groups), ordered_colors(len(groups)), strict=True))
    for label, group in groups:
        for number, (_, twins) in enumerate(group.groupby("draw")):
            plain, *gauged = (curve.dos for curve in twins.sort_values("gauge")["result"])
            x = plain.energy / plain.energy[-1]
            if number == 0:
                panels.draw_pair(linear, log, plain, colors[label])
            for dos in gauged:
                if number == 0:
                    dots = {
                        "color": colors[label],
                        "markersize": 2.5,
                        "markerfacecolor": "none",
                        "markeredgewidth": 0.5,
                    }
                    linear.plot(x, plain.energy[-1] * np.exp(dos.ln_p), "o", **dots)
                    log.plot(x, dos.ln_p, "o", **dots)
                both = plain.resolved & dos.resolved & (np.hypot(plain.error, dos.error) > 0)
                pull = (dos.ln_g[both] - plain.ln_g[both]) / np.hypot(plain.error, dos.error)[both]
                check.plot(x[both], pull, ".", color=colors[label], markersize=2)
    panels.finish_pair(linear, log)
    linear.set(xlabel=panels.ENERGY, ylabel=panels.DENSITY)
    log.set(xlabel=panels.ENERGY, ylabel=panels.LOG_DENSITY)
    if curves["gauge"].nunique() == 2:
        log.plot([], [], "-", color=BLACK, label="no gauge")
        log.plot([], [], "o", color=BLACK, markerfacecolor="none", markeredgewidth=0.5, label="gauge")
        log.legend(loc="lower center")
    check.set_title("gauge − no gauge")
    check.axhspan(-2, 2, color=GREY, alpha=0.15, linewidth=0)
    check.set(xlabel=panels.ENERGY, ylabel=r"$\Delta\ln g$ / its error", xlim=(-0.02, 1.02))
    _draw_widths(width, curves)
    panels.color_legend(figure, colors, curves)
    letter_panels(grid.flat)
    return Plot(figure, level_table(curves))


def _draw_widths(axes: Axes, curves: pd.DataFrame) -> None:
    for label, line in panels.grouped(curves, panels.varying(curves, "beta")):
        points = panels.over_draws(line, "beta", "energy_sd")
        gauged = bool(line["gauge"].iloc[0])
        axes.errorbar(
            points["beta"],
            points["mean"],
            points["sem"],
            fmt="o" if gauged else "-",
            markerfacecolor="none",
            label=label,
        )
    critical = Lattice("square", int(curves["size"].iloc[0])).critical_beta
    axes.axvline(critical, color=GREY, linestyle=":", linewidth=0.8, label=r"$\beta_c$")
    axes.set(xlabel=r"inverse temperature $\beta$", ylabel="standard deviation of $E$")
    axes.set_ylim(bottom=0)
    axes.legend(loc="upper left")
