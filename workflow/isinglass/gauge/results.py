"""What training and scoring store."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from isinglass.gauge.recipe import DENSE
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import OWN_SAMPLER, ModelSigns
from isinglass.store.fields import Brief, stored

if TYPE_CHECKING:  # training does not wait for them to load
    import pandas as pd
    from matplotlib.axes import Axes

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
TRIAL_COLUMNS = ("trial", "block", "accuracy", "final_loss", "wrong", "correlation", "correlation_unaligned")
FOUND, PARTLY_FOUND = 0.9, 0.6  # the least share of the bonds for each verdict, in the median trial


@dataclass(frozen=True, repr=False)
class TestSet(Brief):
    """The test samples of all temperatures, in the order of the predictions."""

    __test__ = False  # not for pytest to collect

    betas: Floats = stored("Inverse temperature of each class", "class")
    label: Integers = stored("True class", "sample")
    energy: Integers = stored("Total energy, which no gauge changes", "sample")
    magnetization: Floats = stored("Generalised magnetisation per site", "sample")
    gauge_index: Integers = stored("Which of a trial's gauges the sample was multiplied by", "sample")
    lattice: str = stored("square, triangular, honeycomb or cubic", default="square")
    origin: str = stored("Where the samples came from", default=OWN_SAMPLER)
    autocorrelation_time: Floats | None = stored("As stored with each class's samples", "class", default=None)
    has_exact_bound: bool = stored("Whether the exact solution applies to these samples", default=True)
    signs: ModelSigns | None = stored("As stored with the samples", default=None)

    @property
    def chance(self) -> float:
        """The best accuracy without a look at the spins: the share of the largest class."""
        return float(np.bincount(self.label).max() / len(self.label))

    def setting(self, size: int, seed: int | None) -> dict[str, object]:
        """The columns that tell one run's tables from another's."""
        betas = " ".join(f"{beta:g}" for beta in self.betas)
        return {"lattice": self.lattice, "size": size, "betas": betas, "seed": seed, "origin": self.origin}


@dataclass(frozen=True, repr=False)
class TrainedBlock(Brief):
    """Trials of one network that were trained together."""

    architecture: str = stored("dense, convolutional, or the user's FILE.py:FUNCTION")
    trial: Integers = stored("The trial's number, which fixes its gauges and initial weights", "trial")
    gauges: Spins = stored(
        "The gauges Γ, ±1; a single one of +1 for the ferromagnet", "trial", "gauge", "row", "column"
    )
    weights: dict[str, Floats] = stored("Trained weights in the order and shapes of the Keras model", "trial")
    loss: Floats = stored(
        "Mean cross-entropy of the epoch's batches, without the L2 penalty", "trial", "epoch"
    )
    prediction: Integers = stored("Predicted class", "trial", "sample")
    test: TestSet = stored("The test samples")
    hidden_input: Floats | None = stored(
        "Input of the hidden softmax, a_k or b_k; absent for a user's network",
        "trial",
        "sample",
        "unit",
        default=None,
    )
    order: Integers | None = stored("The first trial with the same order of batches", "trial", default=None)
    seed: int | None = stored("The seed of gauges, initial weights and batches", default=None)

    @property
    def geometry(self) -> Lattice:
        return Lattice.of(self.gauges, self.test.lattice)

    @property
    def is_ferromagnet(self) -> bool:
        return bool((self.gauges == 1).all())

    def to_frame(self) -> pd.DataFrame:
        """The loss of each trial in each epoch. `load_trials` gives the trials' scores."""
        import pandas as pd

        epochs = range(1, self.loss.shape[1] + 1)
        rows = pd.MultiIndex.from_product([self.trial, epochs], names=["trial", "epoch"]).to_frame(
            index=False
        )
        return rows.assign(loss=self.loss.ravel(), **self.test.setting(self.geometry.size, self.seed))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each trial's loss against the epoch, and their mean with its error."""
        from isinglass.plots.trials import draw_losses

        return draw_losses(self, ax)


@dataclass(frozen=True, repr=False)
class Layers(Brief):
    """The layers of a built Keras network."""

    name: NDArray[np.str_] = stored("The layer's name", "layer")
    kind: NDArray[np.str_] = stored("Its Keras class", "layer")
    output_shape: NDArray[np.str_] = stored("The shape of its output for one sample", "layer")
    weights: Integers = stored("Its number of weights", "layer")


@dataclass(frozen=True, repr=False)
class Retries(Brief):
    """Gauges whose reconstruction failed, trained again from new initial weights."""

    failures: int = stored("Failed trials in the experiment; at most one block of them is tried again")
    first_wrong: Floats = stored("Wrong sites or bonds at the first attempt", "trial")
    block: TrainedBlock | None = stored("The second attempts; absent if nothing failed", default=None)


@dataclass(frozen=True, repr=False)
class Scores(Brief):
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
    order: Integers | None = stored("The first trial with the same order of batches", "trial", default=None)
    class_accuracy: Floats | None = stored("Accuracy within each true class", "trial", "class", default=None)
    seed: int | None = stored("The seed of gauges, initial weights and batches", default=None)

    @property
    def geometry(self) -> Lattice:
        return Lattice(self.test.lattice, self.size)

    @property
    def setting(self) -> dict[str, object]:
        return self.test.setting(self.size, self.seed)

    @property
    def groups(self) -> Integers:
        """Labels that trials share if they shared their batches. In format 1, a whole block did."""
        return self.block if self.order is None else self.order

    @property
    def on_sites(self) -> bool:
        """Whether the reconstruction is of Γ on the sites, rather than of Θ on the bonds."""
        return self.architecture == DENSE

    @property
    def unit(self) -> str:
        return "sites" if self.on_sites else "bonds"

    @property
    def entries(self) -> int:
        return self.geometry.sites if self.on_sites else self.geometry.bond_count

    def to_frame(self) -> pd.DataFrame:
        """One row for each trial."""
        import pandas as pd

        return pd.DataFrame({name: getattr(self, name) for name in TRIAL_COLUMNS}).assign(**self.setting)

    def plot(self, ax: Axes | None = None) -> Axes:
        """A histogram of the trials' accuracies, with their mean and its error."""
        from isinglass.plots.trials import draw_accuracies

        return draw_accuracies(self, ax)


@dataclass(frozen=True, repr=False)
class Probes(Brief):
    """What the probe read out of the trials of an experiment with one gauge."""

    bonds_found: Floats = stored("Share of the bonds with the true sign; NaN without a gradient", "trial")
    shown: int = stored("The trial of the two maps: the median one of the first block")
    field: Floats = stored("The probe's value on each bond", "direction", "row", "column")
    truth: Spins = stored(
        "Sign of the gauged data's mean neighbour product; 0 where it is lost in noise, or there is no bond",
        "direction",
        "row",
        "column",
    )
    diagonals_found: float | None = stored(
        "The shown trial's share of the pairs across diagonals; absent if it found the bonds", default=None
    )
