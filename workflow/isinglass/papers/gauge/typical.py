"""Which trial a figure of one trial shows."""

import numpy as np
from matplotlib.figure import Figure

from isinglass.gauge.results import Scores, TrainedBlock
from isinglass.gauge.scoring import score
from isinglass.plots.headings import head_figure


def typical_trial(block: TrainedBlock) -> int:
    """The position of the trial that a figure shows."""
    return _chosen(score([block]), block)[0]


def head_typical(figure: Figure, block: TrainedBlock, maps: bool = False) -> None:
    """Say above the figure which trial it shows, and why that one."""
    scores = score([block])
    position, among = _chosen(scores, block)
    rule = f"Trial {block.trial[position]}: median accuracy ({scores.accuracy[position]:.3f}) of {among}"
    layer = ". Maps show one layer" * (maps and block.geometry.dimensions == 3)
    head_figure(figure, {"The network": scores}, rule + layer)


def _chosen(scores: Scores, block: TrainedBlock) -> tuple[int, str]:
    """The median in accuracy of the successes: perfect reconstructions or, under several gauges, r ≥ 0.8."""
    succeeded = scores.wrong == 0 if block.gauges.shape[1] == 1 else scores.correlation >= 0.8
    candidates = np.flatnonzero(succeeded) if succeeded.any() else np.arange(len(succeeded))
    position = int(candidates[np.argsort(scores.accuracy[candidates], kind="stable")[len(candidates) // 2]])
    count = len(candidates)
    return position, f"{count} successes" if succeeded.any() else f"{count} trials, none a success"
