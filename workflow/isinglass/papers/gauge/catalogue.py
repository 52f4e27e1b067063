"""Which figure of Morishita & Todo shows what. Planning reads this, so it imports nothing that draws."""

from typing import Literal, NamedTuple

from isinglass.gauge.recipe import CONVOLUTIONAL, DENSE

PAPER_ARCHITECTURES = {"fnn": DENSE, "cnn": CONVOLUTIONAL}
# The figure of the samples themselves, and the function that draws it.
SNAPSHOT_FIGURE = "fig1", "snapshots:both_models"


class NetworkFigure(NamedTuple):
    network: str
    function: str  # MODULE:FUNCTION in this package
    shows: Literal["layers", "block", "scores"]
    experiment: Literal["ferro", "gauge", "several"] = "ferro"


NETWORK_FIGURES = {
    "fig2": NetworkFigure("fnn", "architectures:dense", "layers"),
    "fig3": NetworkFigure("cnn", "architectures:convolutional", "layers"),
    "fig4": NetworkFigure("fnn", "hidden_units:against_magnetization", "block", "ferro"),
    "fig5": NetworkFigure("fnn", "weights:dense_weights", "block", "ferro"),
    "fig6": NetworkFigure("cnn", "hidden_units:against_energy", "block", "ferro"),
    "fig7": NetworkFigure("cnn", "weights:filters", "block", "ferro"),
    "fig8": NetworkFigure("fnn", "hidden_units:against_magnetization", "block", "gauge"),
    "fig9": NetworkFigure("fnn", "weights:dense_weights", "block", "gauge"),
    "fig10": NetworkFigure("cnn", "hidden_units:against_energy", "block", "gauge"),
    "fig11": NetworkFigure("cnn", "weights:filters", "block", "gauge"),
    "fig12": NetworkFigure("fnn", "histograms:reconstruction_errors", "scores", "gauge"),
    "fig13": NetworkFigure("cnn", "histograms:reconstruction_errors", "scores", "gauge"),
    "fig14": NetworkFigure("fnn", "hidden_units:against_magnetization", "block", "several"),
    "fig15": NetworkFigure("fnn", "gauge_sums:beside_reconstruction", "block", "several"),
    "fig16": NetworkFigure("cnn", "hidden_units:against_energy", "block", "several"),
    "fig17": NetworkFigure("cnn", "gauge_sums:beside_reconstruction", "block", "several"),
}
