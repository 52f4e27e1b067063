"""Curves as they are stored: each with its recipe and its patterns, and a family of them in one file."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from isinglass.dos.curve import Counts, DensityOfStates, Floats
from isinglass.store.fields import Brief, stored

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Curve:
    """A density of states with the classification problem that it belongs to."""

    recipe: str = stored("The curve's keys from the config, as JSON")
    inputs: NDArray = stored("The patterns, as the network sees them", "pattern", "feature")
    labels: NDArray = stored("Their classes; of two, the larger label is the output +1", "pattern")
    dos: DensityOfStates = stored("The density of states")
    seed: int | None = stored("The study's seed", default=None)
    test_inputs: NDArray | None = stored(
        "Patterns that were held out", "test pattern", "feature", default=None
    )
    test_labels: NDArray | None = stored("Their classes", "test pattern", default=None)
    teacher: NDArray | None = stored("The perceptron that gave the labels", "feature", default=None)
    dropped_rows: int | None = stored("Incomplete rows of a file, which were left out", default=None)
    dominant_feature: str | None = stored("A file's feature that decides nearly every sign", default=None)

    @property
    def parameters(self) -> dict[str, Any]:
        return json.loads(self.recipe)

    def __repr__(self) -> str:
        patterns, features = self.inputs.shape
        return f"Curve on {self.parameters['data']} data, P = {patterns:,}, N = {features:,}. Its `dos`:\n{self.dos}"

    def to_frame(self) -> pd.DataFrame:
        """A row for each level, with the seed and the recipe's single values."""
        single = {
            key: value for key, value in self.parameters.items() if isinstance(value, str | int | float)
        }
        single.pop("overlap", None)  # there a switch, and here a measured column
        return self.dos.to_frame().assign(**single, seed=self.seed)

    def plot(self, ax: Axes | None = None, quantity: str = "ln_g", **line: object) -> Axes:
        """That of its density of states."""
        return self.dos.plot(ax, quantity, **line)


@dataclass(frozen=True, repr=False)
class Family:
    """Densities of states on related data, by name."""

    curves: dict[str, Curve] = stored("One group for each curve")

    def __repr__(self) -> str:
        names = list(self.curves)
        shown = [*map(repr, names[:4]), *["…"] * (len(names) > 4)]
        return "\n  ".join([f"Family of {len(names):,} curves, under these names in `curves`:", *shown])

    def to_frame(self) -> pd.DataFrame:
        """The curves' tables below one another, with the name of each under `curve`."""
        import pandas as pd

        return pd.concat(
            [each.to_frame().assign(curve=name) for name, each in self.curves.items()], ignore_index=True
        )

    def plot(self, ax: Axes | None = None, quantity: str = "ln_g") -> Axes:
        """Every curve, labelled by the keys that tell it from the others. Further draws are faint."""
        from isinglass.plots.curves import plot_family

        return plot_family(self, ax, quantity)


@dataclass(frozen=True, repr=False)
class ErrorHistory(Brief):
    """How far one run was from the exact curve as it went on."""

    moves: Counts = stored("Moves of all walkers together", "observation")
    error: Floats = stored(
        "RMS of ln g − exact ln g over the non-empty levels; inf until all are seen", "observation"
    )


@dataclass(frozen=True, repr=False)
class EngineCheck(Brief):
    """The sampler against the exact Ising model, and the error of both schedules against moves."""

    ising: DensityOfStates = stored("Sampled")
    exact_ising: DensityOfStates = stored("Exact")
    histories: dict[str, dict[str, ErrorHistory]] = stored("By schedule, then by curve")
