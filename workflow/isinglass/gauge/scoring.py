"""Every trial's accuracy and reconstruction, gathered from the blocks of one experiment."""

from collections.abc import Iterable

import numpy as np

from isinglass.gauge.comparison import Agreement, compare
from isinglass.gauge.recipe import CONVOLUTIONAL, DENSE
from isinglass.gauge.reconstruction import bond_field, energy_maps, energy_slopes, site_field
from isinglass.gauge.results import TRIAL_COLUMNS, Floats, Scores, TrainedBlock


def filter_maps(block: TrainedBlock, position: int) -> tuple[Floats, Floats]:
    """A convolutional trial's filters F^f and its maps V^f."""
    assert block.hidden_input is not None
    filters = block.weights["filters.kernel"][position]
    slopes = energy_slopes(block.hidden_input[position], block.test.energy)
    return filters, energy_maps(block.weights["hidden.kernel"][position], slopes, block.geometry)


def reconstruct(block: TrainedBlock, position: int) -> Floats:
    """The unsigned reconstruction of one trial of the paper's networks."""
    if block.architecture == DENSE:
        return site_field(block.weights["hidden.kernel"][position], block.geometry)
    return bond_field(*filter_maps(block, position), block.geometry)


def _agreement(block: TrainedBlock, position: int) -> Agreement:
    if block.architecture not in (DENSE, CONVOLUTIONAL):
        return Agreement(np.nan, np.nan, np.nan)
    return compare(reconstruct(block, position), block.gauges[position], block.geometry, block.test.signs)


def score(blocks: Iterable[TrainedBlock], trials: int | None = None) -> Scores:
    """Score the first `trials` trials, or all. Only one block is held at a time."""
    rows: list[tuple[float, ...]] = []
    orders, class_accuracies = [], []
    hits, confusion = np.zeros((), int), np.zeros((), int)
    for number, block in enumerate(blocks):
        kept = block.prediction[: None if trials is None else trials - len(rows)]
        classes, correct = len(block.test.betas), kept == block.test.label
        hits = hits + correct.sum(axis=0)
        confusion = confusion + np.bincount((classes * block.test.label + kept).ravel(), minlength=classes**2)
        orders.append(
            (np.full_like(block.trial, block.trial[0]) if block.order is None else block.order)[: len(kept)]
        )
        class_accuracies.append(
            [correct[:, block.test.label == label].mean(axis=1) for label in range(classes)]
        )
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
        order=np.concatenate(orders),
        class_accuracy=np.concatenate(class_accuracies, axis=1).T,
        seed=block.seed,
    )
