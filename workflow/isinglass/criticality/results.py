"""What the search for the critical point stores."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from isinglass.estimates import Estimate
from isinglass.ising.lattice import Lattice, Spins
from isinglass.ising.results import IsingSamples
from isinglass.store.fields import Brief, stored

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Floats = NDArray[np.floating]


@dataclass(frozen=True, repr=False)
class ScanSamples(Brief):
    """Samples of one size: far from the transition for training, and across it."""

    cold: IsingSamples = stored("Several cold temperatures together, under their mean β")
    hot: IsingSamples = stored("The same of hot ones")
    temperature: Floats = stored(
        "Of the scan, closest where the magnetisation changes fastest", "temperature"
    )
    packed: NDArray[np.uint8] = stored(
        "The scan's spins row by row, eight to a byte from its highest bit; 1 is up",
        "temperature",
        "sample",
        "byte",
    )

    def spins(self, positions: np.ndarray) -> Spins:
        """Those of some temperatures, one temperature after another."""
        lattice = self.cold.geometry
        bits = np.unpackbits(self.packed[positions], axis=-1, count=lattice.sites).view(np.int8)
        return (2 * bits - 1).reshape(-1, *lattice.shape)


@dataclass(frozen=True, repr=False)
class ScanOutputs(Brief):
    """What the networks and the magnetisation say of each sample of one size's scan."""

    lattice: str = stored("square, triangular, honeycomb or cubic")
    size: int = stored("The lattice's side L")
    temperature: Floats = stored("Of the scan", "temperature")
    energy: NDArray[np.int64] = stored("Total energy", "temperature", "sample")
    magnetization: Floats = stored("Magnetisation per site", "temperature", "sample")
    output: dict[str, Floats] = stored("The network's probability of cold", "trial", "temperature", "sample")
    seed: int | None = stored("Of the samples, the gauges and the networks", default=None)


@dataclass(frozen=True, repr=False)
class Crossings(Brief):
    """One curve against temperature for each size, and the critical point that they scale to."""

    level: float = stored("The value whose crossing is followed")
    curves: Estimate = stored("The curve at each size and temperature")
    crossing: Estimate = stored("The temperature at which each size's curve crosses the level")
    slope: Estimate = stored("How steeply it falls there")
    tc: Estimate = stored("The critical temperature")
    nu: Estimate = stored("The exponent ν")


@dataclass(frozen=True, repr=False)
class CriticalPoint:
    """T_c and ν from a network on the ferromagnet, from one under a hidden gauge, and from Binder's cumulant."""

    lattice: str = stored("square, triangular, honeycomb or cubic")
    sizes: NDArray[np.int64] = stored("The lattices' sides", "size")
    temperature: Floats = stored("Of each size's scan", "size", "temperature")
    ferro: Crossings = stored("Of the networks' mean output on the ferromagnet")
    gauge: Crossings = stored("The same under a hidden gauge")
    binder: Crossings = stored("Of Binder's cumulant, the control")
    seed: int | None = stored("Of the samples, the gauges and the networks", default=None)

    @property
    def methods(self) -> dict[str, Crossings]:
        return {"ferro": self.ferro, "gauge": self.gauge, "binder": self.binder}

    @property
    def known(self) -> dict[str, float]:
        """For comparison only: exact, or for the cubic lattice the accepted values."""
        lattice = Lattice(self.lattice, 2)
        return {"tc": 1 / lattice.critical_beta, "nu": lattice.nu}

    def __repr__(self) -> str:
        lines = [f"  {name:6}  T_c = {method.tc}  ν = {method.nu}" for name, method in self.methods.items()]
        return "\n".join(
            [f"Critical point of the {self.lattice} lattice, from L = {self.sizes.tolist()}", *lines]
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each quantity and method, as in results/criticality/summary.csv."""
        import pandas as pd

        rows = [
            (f"{quantity}_{name}", known, *getattr(method, quantity))
            for quantity, known in self.known.items()
            for name, method in self.methods.items()
        ]
        setting = {"lattice": self.lattice, "sizes": " ".join(map(str, self.sizes)), "seed": self.seed}
        return pd.DataFrame(rows, columns=["quantity", "exact", "value", "error"]).assign(**setting)

    def plot(self, ax: Axes | None = None, method: str = "ferro") -> Axes:
        """Each size's curve against temperature; `method` is "ferro", "gauge" or "binder"."""
        from isinglass.plots.criticality import draw_curves

        return draw_curves(self, method, ax)
