"""The perceptrons that make no error, over many draws of Gaussian patterns and a range of loads α = P/N."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isinglass.dos.curve import Counts, Flags, Floats
from isinglass.estimates import Estimate, as_columns
from isinglass.store.fields import stored

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Capacity:
    """The level E = 0 of many problems of one size, for random labels or a teacher's."""

    labels: str = stored("random or teacher")
    features: int = stored("N")
    seed: int = stored("Of the patterns and the walks")
    patterns: Counts = stored("P; a draw's larger sets contain its smaller ones", "load")
    ln_g: Floats = stored("ln g(0); -inf where no solution was found", "draw", "load")
    converged: Flags = stored("Whether the curve was enumerated, or its walk converged", "draw", "load")
    test_error: Floats = stored("Mean of the solutions, with a teacher; NaN where unmeasured", "draw", "load")

    @property
    def alpha(self) -> Floats:
        return self.patterns / self.features

    @property
    def entropy(self) -> Estimate:
        """⟨ln g(0)⟩/N over all draws. One without a solution counts as 0, as it does in theory."""
        return _mean(self.ln_g.clip(0) / self.features)

    @property
    def solvable(self) -> Estimate:
        """The fraction of draws in which a solution was found."""
        return _mean(np.isfinite(self.ln_g))

    def __repr__(self) -> str:
        columns = {"α": self.alpha.round(2).tolist(), "entropy": self.entropy, "solvable": self.solvable}
        lines = [f"{name}: {' '.join(str(values).split())}" for name, values in columns.items()]
        doubts = [f"{np.sum(~self.converged):,} curves did not converge"] * (not self.converged.all())
        title = f"Capacity at N = {self.features}, over {len(self.ln_g):,} draws with {self.labels} labels"
        return "\n  ".join([title, *lines, *doubts])

    def to_frame(self) -> pd.DataFrame:
        """A row for each load. `undecided` are the unconverged draws in which no solution was found."""
        found = np.isfinite(self.ln_g)
        counts = {
            "unsolvable": ~found & self.converged,
            "undecided": ~found & ~self.converged,
            "unconverged": ~self.converged,
            "tested": np.isfinite(self.test_error),
        }
        measured = {"entropy": self.entropy, "solvable": self.solvable, "test_error": _mean(self.test_error)}
        return pd.DataFrame(
            {name: getattr(self, name) for name in ("labels", "features", "seed", "patterns", "alpha")}
            | {"draws": len(self.ln_g)}
            | {name: flags.sum(axis=0) for name, flags in counts.items()}
            | as_columns(measured)
        )

    def plot(self, ax: Axes | None = None, quantity: str = "entropy") -> Axes:
        """Draw the entropy, solvable or test_error against α with standard errors, beside the theory."""
        from isinglass.plots.capacity import plot_capacity

        return plot_capacity([self], ax, quantity)


def _mean(values: Floats | Flags) -> Estimate:
    draws = pd.DataFrame(values, dtype=float)
    return Estimate(draws.mean().to_numpy(), draws.sem().to_numpy())
