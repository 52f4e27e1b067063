"""Which trial a figure of one trial shows."""

import numpy as np

from isinglass.gauge.results import TrainedBlock
from isinglass.gauge.scoring import score


def typical_trial(block: TrainedBlock) -> tuple[int, str]:
    """The position of the trial that a figure shows, and the rule that picked it, in words.

    It has the median accuracy among the block's successes: perfect reconstructions or, under several
    gauges, correlations of 0.8 or more.
    """
    scores = score([block])
    succeeded = scores.wrong == 0 if block.gauges.shape[1] == 1 else scores.correlation >= 0.8
    candidates = np.flatnonzero(succeeded) if succeeded.any() else np.arange(len(succeeded))
    position = int(candidates[np.argsort(scores.accuracy[candidates], kind="stable")[len(candidates) // 2]])
    among = f"{len(candidates)} successes" if succeeded.any() else f"{len(candidates)} trials, none a success"
    return (
        position,
        f"Trial {block.trial[position]}: median accuracy ({scores.accuracy[position]:.3f}) of {among}",
    )
