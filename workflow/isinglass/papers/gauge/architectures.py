"""Figs. 2 and 3: the paper's two networks, with the shapes of the models that Keras built."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from isinglass.gauge.results import Layers
from isinglass.plots.style import BLACK, ORANGE, PAGE, SKY, Plot, letter_panels, new_figure

_ROLES = {
    "spins": "Input",
    "filters": "Convolution\n2×2, ReLU",
    "flatten": "Flatten",
    "hidden": "Dense",
    "hidden_softmax": "Softmax",
    "output": "Dense\nsoftmax",
}
_WIDTH = 10.0


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": BLACK, "linewidth": 0.7})


def _layer_chain(axes: Axes, layers: Layers) -> None:
    step = _WIDTH / len(layers.name)
    for index, (name, shape, weights) in enumerate(
        zip(layers.name, layers.output_shape, layers.weights, strict=True)
    ):
        x, half = (index + 0.5) * step, 0.4 * step
        axes.add_patch(
            Rectangle(
                (x - half, 0.4), 2 * half, 0.65, facecolor=SKY if weights else "white", ec=BLACK, lw=0.7
            )
        )
        axes.text(x, 0.72, _ROLES[name], ha="center", va="center")
        axes.text(
            x,
            0.3,
            shape + (f"\n{weights:,} weights" if weights else ""),
            ha="center",
            va="top",
            fontsize="small",
        )
        if index:
            _arrow(axes, (x - step + half, 0.72), (x - half, 0.72))
    axes.set(xlim=(0, _WIDTH), ylim=(-0.15, 1.1))


def _sheets(axes: Axes, x: float, count: int, side: float, label: str, note: str, color: str) -> None:
    """A pile of `count` square arrays."""
    for offset in np.linspace(0.5, -0.5, count) * min(0.4, 0.1 * (count - 1)):
        corner = (x - side / 2 + offset, 1.3 - side / 2 + offset)
        axes.add_patch(Rectangle(corner, side, side, facecolor=color, edgecolor=BLACK, linewidth=0.5))
    axes.text(corner[0] + side / 2, corner[1] + side / 2, label, ha="center", va="center", fontsize="large")
    axes.text(x, 0.45, note, ha="center", va="top", fontsize="small")


def _draw(
    layers: Layers, piles: Sequence[tuple[int, float, str, str, str]], signs: Sequence[str], formula: str
) -> Plot:
    figure = new_figure(PAGE, 3.1)
    chain, detail = figure.subplots(2, height_ratios=[1.25, 2.5])
    _layer_chain(chain, layers)
    step = _WIDTH / len(piles)
    for index, pile in enumerate(piles):
        _sheets(detail, (index + 0.5) * step, *pile)
    for index, sign in enumerate(signs, start=1):
        detail.text(index * step, 1.3, sign, ha="center", va="center", fontsize="x-large")
    detail.text(_WIDTH / 2, -0.25, formula, ha="center", va="center", fontsize="large")
    detail.set(xlim=(0, _WIDTH), ylim=(-0.5, 2.05), aspect="equal")
    for axes in (chain, detail):
        axes.set_axis_off()
    letter_panels([chain, detail])
    return Plot(figure, pd.DataFrame(vars(layers)))


def _shape(layers: Layers, name: str) -> list[int]:
    return [int(length) for length in layers.output_shape[layers.name == name][0].split("×")]


def dense(layers: Layers) -> Plot:
    shape, (units,) = "×".join(map(str, _shape(layers, "spins")[:-1])), _shape(layers, "hidden")
    piles = [
        (1, 1.0, "$S$", f"{shape} spins", "white"),
        (units, 1.0, "$W_k$", f"{units} maps of {shape} weights", SKY),
        (units, 0.45, "$a_k$", f"{units} numbers", ORANGE),
    ]
    return _draw(
        layers,
        piles,
        [r"$\odot$", r"$\longrightarrow$"],
        r"$a_k = \mathrm{sum}(S \odot W_k) + \mathrm{bias}_k$",
    )


def convolutional(layers: Layers) -> Plot:
    (size, _, filters), (units,) = _shape(layers, "filters"), _shape(layers, "hidden")
    piles = [
        (1, 1.0, "$S$", f"{size}×{size} spins", "white"),
        (filters, 0.5, "$F^f$", f"{filters} filters of 2×2,\nperiodic", SKY),
        (filters, 1.0, "$M^f$", f"{filters} feature maps\nof {size}×{size}", "white"),
        (filters, 1.0, "$V^f_k$", f"{filters} maps of {size}×{size} weights\nfor each of {units} units", SKY),
        (units, 0.45, "$b_k$", f"{units} numbers", ORANGE),
    ]
    formula = (
        r"$M^f_{ij} = \mathrm{ReLU}(\mathrm{sum}(\tilde S_{(i,j)} \odot F^f)), \qquad "
        r"b_k = \Sigma_f\; \mathrm{sum}(M^f \odot V^f_k)$"
    )
    return _draw(layers, piles, [r"$\ast$", r"$\rightarrow$", r"$\odot$", r"$\rightarrow$"], formula)
