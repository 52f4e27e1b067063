"""Beyond the paper: the perceptrons that make no error, against the replica theory."""

from collections.abc import Mapping

import pandas as pd

from isinglass.dos.capacity import Capacity
from isinglass.plots.capacity import plot_capacity, theory_for
from isinglass.plots.style import PAGE, Plot, letter_panels, new_figure

_PANELS = {"random": ("entropy", "solvable"), "teacher": ("entropy", "test_error")}


def capacity(scans: Mapping[str, Capacity]) -> Plot:
    """A row for each kind of labels. In the table, the theory's rows have no `features`."""
    ordered = sorted(scans.values(), key=lambda scan: scan.features)
    rows = {labels: row for labels in _PANELS if (row := [scan for scan in ordered if scan.labels == labels])}
    figure = new_figure(PAGE, 2.8 * len(rows))
    grid = figure.subplots(len(rows), 2, squeeze=False)
    for pair, (labels, row) in zip(grid, rows.items(), strict=True):
        for axes, quantity in zip(pair, _PANELS[labels], strict=True):
            plot_capacity(row, axes, quantity)
    letter_panels(grid.flat)
    measured = pd.concat(scan.to_frame() for row in rows.values() for scan in row)
    measured = measured.astype(dict.fromkeys(measured.select_dtypes(int), "Int64"))
    theory = pd.concat(theory_for(row) for row in rows.values()).astype({"solvable": float})
    return Plot(figure, pd.concat([measured.assign(source="measured"), theory.assign(source="replicas")]))
