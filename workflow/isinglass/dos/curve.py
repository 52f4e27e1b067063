"""The result of sampling or enumeration: one density of states."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.estimates import Estimate, as_columns
from isinglass.store.fields import stored

if TYPE_CHECKING:  # a small call does not wait for them to load
    import pandas as pd
    from matplotlib.axes import Axes

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]
Flags = NDArray[np.bool_]
Signs = NDArray[np.int8]

OBSERVABLES = ("test_error", "overlap", "teacher_overlap")


@dataclass(frozen=True, repr=False)
class DensityOfStates:
    """The number g(E) of configurations at each energy, with its error."""

    energy: Counts = stored("Energy of each level; for a network, the misclassified patterns", "level")
    ln_g: Floats = stored("ln g(E), where g sums to 2^weights; -inf for a level never seen", "level")
    error: Floats = stored("Standard error of ln_g; inf where there is no estimate of it", "level")
    resolved: Flags = stored("Whether the level was sampled well enough to trust its error", "level")
    converged: bool = stored("Whether every level seen is resolved and the RMS error is within tolerance")
    moves: int = stored("Moves proposed by all walkers together, or configurations enumerated")
    weights: int = stored("Number of ±1 variables")
    method: str = stored("multicanonical, classic or exact")
    left_out: Floats | None = stored("ln_g without each walker in turn", "walker", "level", default=None)
    test_error: Estimate | None = stored(
        "Mean fraction of test patterns misclassified", "level", default=None
    )
    overlap: Estimate | None = stored("Mean overlap of two networks of one level", "level", default=None)
    teacher_overlap: Estimate | None = stored("Mean overlap with the teacher", "level", default=None)
    example_weights: Signs | None = stored("Distinct configurations", "example", "weight", default=None)
    example_energy: Counts | None = stored("The energy of each example", "example", default=None)

    @property
    def ln_p(self) -> Floats:
        """ln of the fraction of all configurations at each level."""
        return self.ln_g - self.weights * np.log(2)

    @property
    def seen(self) -> Flags:
        return np.isfinite(self.ln_g)

    @property
    def rms_error(self) -> float:
        """Over the resolved levels."""
        errors = self.error[self.seen & self.resolved]
        return float(np.sqrt(np.mean(errors**2))) if errors.size else np.inf

    @property
    def lowest_energy(self) -> int:
        return int(self.energy[self.seen][0])

    @property
    def examples(self) -> dict[int, Signs]:
        """For each energy, its examples as (example, weight): the first layer by unit, then the second."""
        if self.example_weights is None or self.example_energy is None:
            raise ValueError("this curve holds no examples; ask for them with examples=8, for instance")
        groups = np.split(self.example_weights, np.searchsorted(self.example_energy, self.energy[1:]))
        return dict(zip(self.energy.tolist(), groups, strict=True))

    @property
    def observables(self) -> dict[str, Estimate]:
        """Those that were measured, by name."""
        return {name: estimate for name in OBSERVABLES if (estimate := getattr(self, name)) is not None}

    def thermodynamics(self, betas: ArrayLike) -> pd.DataFrame:
        """A row for each β: energy, entropy, free_energy and specific_heat, as totals, each with its _error.

        `resolved` is false where levels that are not resolved carry weight; the errors are then infinite.
        """
        from isinglass.dos.thermodynamics import thermodynamics

        return thermodynamics(self, betas)

    def to_frame(self) -> pd.DataFrame:
        """A row for each level."""
        import pandas as pd

        columns = {name: getattr(self, name) for name in ("energy", "ln_g", "ln_p", "error", "resolved")}
        return pd.DataFrame(columns | as_columns(self.observables))

    def plot(self, ax: Axes | None = None, quantity: str = "ln_g", **line: object) -> Axes:
        """Draw ln_g, ln_p or an observable against the energy, with a band of two standard errors.

        Crosses mark levels that are not resolved. Other keywords, such as color and label, style the line.
        """
        from isinglass.plots.levels import plot_levels

        return plot_levels(self, ax, quantity, **line)

    def __repr__(self) -> str:
        lowest, unresolved = np.argmax(self.seen), np.sum(self.seen & ~self.resolved)
        state = "converged" if self.converged else f"NOT converged ({unresolved} levels unresolved)"
        how = "exact" if self.method == "exact" else f"{self.method}, {state} after {self.moves:.3g} moves"
        at_lowest = {"ln g": Estimate(self.ln_g, self.error)} | self.observables
        return (
            f"DensityOfStates of {self.weights:,} weights: {how}\n"
            f"  {self.seen.sum():,} levels from E = {self.lowest_energy} to {self.energy[self.seen][-1]}, "
            f"RMS error {self.rms_error:.2g}\n"
            f"  at E = {self.lowest_energy}: "
            + ", ".join(f"{name.replace('_', ' ')} {each[int(lowest)]}" for name, each in at_lowest.items())
        )


def exact_curve(energy: Counts, ln_g: Floats, weights: int, moves: int) -> DensityOfStates:
    """A curve with no error, whose empty levels are proven empty."""
    return DensityOfStates(
        energy=energy,
        ln_g=ln_g,
        error=np.zeros(len(energy)),
        resolved=np.ones(len(energy), dtype=bool),
        converged=True,
        moves=moves,
        weights=weights,
        method="exact",
    )
