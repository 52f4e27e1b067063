"""Every trial's accuracy and reconstruction, gathered from the blocks of one experiment."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from isinglass.gauge.comparison import Agreement, compare
from isinglass.gauge.reconstruction import bond_field, energy_maps, energy_slopes, site_field
from isinglass.gauge.results import Floats, Integers, TestSet, TrainedBlock
from isinglass.gauge.settings import CONVOLUTIONAL, DENSE
from isinglass.store import stored

TRIAL_COLUMNS = ("trial", "block", "accuracy", "final_loss", *Agreement._fields)


@dataclass(frozen=True)
class Scores:
    """The scores of one experiment's trials, failures included."""

    architecture: str = stored("dense, convolutional, or the user's FILE.py:FUNCTION")
    size: int = stored("The lattice's side L")
    trial: Integers = stored("The trial's number", "trial")
    block: Integers = stored("The block that it was trained in", "trial")
    accuracy: Floats = stored("Fraction of test samples classified correctly", "trial")
    final_loss: Floats = stored("Training cross-entropy in the last epoch", "trial")
    wrong: Floats = stored("Wrongly reconstructed sites or bonds; NaN under several gauges", "trial")
    correlation: Floats = stored(
        "Of the reconstruction with the gauges' sum, best over their signs; 0 for the ferromagnet", "trial"
    )
    correlation_unaligned: Floats = stored("The same with the gauges' signs as drawn", "trial")
    hit_rate: Floats = stored("Fraction of trials that classify this test sample correctly", "sample")
    confusion: Integers = stored("Test samples of all trials together", "true class", "predicted class")
    test: TestSet = stored("The test samples")

    @property
    def on_sites(self) -> bool:
        """Whether the reconstruction is of Γ on the sites, rather than of Θ on the bonds."""
        return self.architecture == DENSE

    @property
    def unit(self) -> str:
        return "sites" if self.on_sites else "bonds"

    @property
    def entries(self) -> int:
        return self.size**2 * (1 if self.on_sites else 2)


def filter_maps(block: TrainedBlock, position: int) -> tuple[Floats, Floats]:
    """A convolutional trial's filters F^f and its maps V^f."""
    assert block.hidden_input is not None
    filters = block.weights["filters.kernel"][position]
    slopes = energy_slopes(block.hidden_input[position], block.test.energy)
    return filters, energy_maps(block.weights["hidden.kernel"][position], filters.shape[-1], slopes)


def reconstruct(block: TrainedBlock, position: int) -> Floats:
    """The unsigned reconstruction of one trial of the paper's networks."""
    if block.architecture == DENSE:
        return site_field(block.weights["hidden.kernel"][position])
    return bond_field(*filter_maps(block, position))


def _agreement(block: TrainedBlock, position: int) -> Agreement:
    if block.architecture not in (DENSE, CONVOLUTIONAL):
        return Agreement(np.nan, np.nan, np.nan)
    return compare(reconstruct(block, position), block.gauges[position])


def score(blocks: Iterable[TrainedBlock], trials: int | None = None) -> Scores:
    """Score the first `trials` trials, or all. Only one block is held at a time."""
    rows: list[tuple[float, ...]] = []
    hits, confusion = np.zeros((), int), np.zeros((), int)
    for number, block in enumerate(blocks):
        kept = block.prediction[: None if trials is None else trials - len(rows)]
        classes, correct = len(block.test.betas), kept == block.test.label
        hits = hits + correct.sum(axis=0)
        confusion = confusion + np.bincount((classes * block.test.label + kept).ravel(), minlength=classes**2)
        rows += [
            (
                block.trial[position],
                number,
                right.mean(),
                block.loss[position, -1],
                *_agreement(block, position),
            )
            for position, right in enumerate(correct)
        ]
    return Scores(
        architecture=block.architecture,
        size=block.gauges.shape[-1],
        **{
            name: np.array(column)
            for name, column in zip(TRIAL_COLUMNS, zip(*rows, strict=True), strict=True)
        },
        hit_rate=hits / len(rows),
        confusion=confusion.reshape(classes, classes),
        test=block.test,
    )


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
