"""Every network's verdict: its accuracies and the bonds found, and a probe's map beside the truth."""

from typing import TypedDict

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from isinglass.gauge.results import Layers, Probes, Scores
from isinglass.gauge.verdict import GaugeTest, judge
from isinglass.plots.headings import setting_in_words
from isinglass.plots.maps import SPIN_SCALE, full_scale, show_map
from isinglass.plots.style import GREY, PAGE, Plot, letter_panels, new_figure

_SIDE = 16  # few enough bonds to compare by eye


class Experiments(TypedDict):
    ferro: Scores
    gauge: Scores
    probes: Probes
    layers: Layers


def _maps(found: Axes, true: Axes, probes: Probes) -> None:
    field, truth = (bonds[0, ..., :_SIDE, :_SIDE] for bonds in (probes.field, probes.truth))
    typical = full_scale(np.median(np.abs(field)))  # so that weak bonds show their sign too
    show_map(found, field.clip(-typical, typical), SPIN_SCALE * typical, f"Probe, trial {probes.shown}")
    show_map(true, truth, SPIN_SCALE, "Truth")


def _row(bars: Axes, test: GaugeTest) -> None:
    test.plot(bars)
    trials = len(test.gauge.trial)
    drop = "no drop" if np.isnan(test.drop.value) else f"drop {test.drop}".replace("-", "−")
    bars.set_title(f"{bars.get_title()}\n{trials:,} trial{'s' * (trials > 1)}, {drop}")
    bars.label_outer()


def verdicts(networks: dict[str, Experiments]) -> Plot:
    tests = [
        judge(
            name, int(results["layers"].weights.sum()), results["ferro"], results["gauge"], results["probes"]
        )
        for name, results in networks.items()
    ]
    figure = new_figure(PAGE, 0.6 + 1.45 * len(tests) + 0.3 * sum(len(test.remarks) for test in tests))
    panels = figure.subplots(len(tests), 3, squeeze=False, width_ratios=[3, 1, 1])
    for (bars, found, true), test in zip(panels, tests, strict=True):
        _row(bars, test)
        _maps(found, true, test.probes)
    lattice, origin = tests[0].gauge.geometry, tests[0].gauge.test.origin
    side = min(_SIDE, lattice.size)
    figure.suptitle(
        f"{setting_in_words(lattice, origin)}. Maps: the horizontal bonds of {side}×{side} sites; "
        "red is ferromagnetic, blue antiferromagnetic",
        color=GREY,
        fontsize="small",
    )
    letter_panels(panels[:, 0])
    return Plot(figure, pd.concat([test.to_frame() for test in tests]))
