"""What training and scoring store."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isinglass.gauge.recipe import DENSE
from isinglass.ising.lattice import Spins
from isinglass.store.fields import stored

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


@dataclass(frozen=True)
class TestSet:
    """The test samples of all temperatures, in the order of the predictions."""

    __test__ = False  # not for pytest to collect

    betas: Floats = stored("Inverse temperature of each class", "class")
    label: Integers = stored("True class", "sample")
    energy: Integers = stored("Total energy, which no gauge changes", "sample")
    magnetization: Floats = stored("Generalised magnetisation per site", "sample")
    gauge_index: Integers = stored("Which of a trial's gauges the sample was multiplied by", "sample")


@dataclass(frozen=True)
class TrainedBlock:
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

    @property
    def is_ferromagnet(self) -> bool:
        return bool((self.gauges == 1).all())


@dataclass(frozen=True)
class Layers:
    """The layers of a built Keras network."""

    name: NDArray[np.str_] = stored("The layer's name", "layer")
    kind: NDArray[np.str_] = stored("Its Keras class", "layer")
    output_shape: NDArray[np.str_] = stored("The shape of its output for one sample", "layer")
    weights: Integers = stored("Its number of weights", "layer")


@dataclass(frozen=True)
class Retries:
    """Gauges whose reconstruction failed, trained again from new initial weights."""

    failures: int = stored("Failed trials in the experiment; at most one block of them is tried again")
    first_wrong: Floats = stored("Wrong sites or bonds at the first attempt", "trial")
    block: TrainedBlock | None = stored("The second attempts; absent if nothing failed", default=None)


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
