"""The networks' outputs and Binder's cumulant against temperature, their collapse, and their scaling."""

import pandas as pd

from isinglass.criticality.results import CriticalPoint
from isinglass.estimates import as_columns
from isinglass.plots import criticality as panels
from isinglass.plots.style import PAGE, Plot, letter_panels, new_figure


def finite_size_scaling(point: CriticalPoint) -> Plot:
    figure = new_figure(PAGE, 7.0)
    above, below = figure.subfigures(2, squeeze=False, height_ratios=[2, 1.1])[:, 0]
    grid, (crossings, slopes) = above.subplots(2, 3), below.subplots(1, 2)
    for (curves, collapse), (method, title) in zip(grid.T, panels.TITLES.items(), strict=True):
        point.plot(curves, method).set_title(title[0].upper() + title[1:])
        curves.get_legend().remove()
        panels.draw_collapse(point, method, collapse)
    above.legend(
        *grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=7, columnspacing=1
    )
    panels.draw_crossings(point, crossings)
    panels.draw_slopes(point, slopes)
    known = point.known
    figure.suptitle(
        f"{point.lattice.capitalize()} lattice; known values $T_c$ = {known['tc']:.4f}, $\\nu$ = {known['nu']:g}",
        fontsize="medium",
    )
    letter_panels([*grid.flat, crossings, slopes])
    rows = [
        pd.DataFrame(
            {"lattice": point.lattice, "method": method, "size": size, "temperature": point.temperature[row]}
            | as_columns(
                {"value": found.curves[row], "crossing": found.crossing[row], "slope": found.slope[row]}
            )
        )
        for method, found in point.methods.items()
        for row, size in enumerate(point.sizes)
    ]
    return Plot(figure, pd.concat(rows).assign(seed=point.seed))
