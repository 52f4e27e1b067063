"""Where the networks train and how the transition is scanned. Nothing here knows a critical temperature."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from isinglass.ising.lattice import Lattice, LatticeName
from isinglass.ising.parameters import MAX_SPINS, Size
from isinglass.schema import Count, Distinct, Real, Section

# In units of mean-field theory's T_c, the number of neighbours, which the true one never exceeds.
_COLD, _HOT = (0.33, 0.43), (1.0, 1.3)
_SIZES = {2: [12, 16, 24, 32, 48, 64], 3: [6, 8, 10, 12, 16, 20]}

Temperature = Annotated[Real, Field(gt=0)]
Window = Annotated[tuple[Temperature, Temperature], AfterValidator(lambda ends: tuple(sorted(ends)))]
Sizes = Annotated[
    Distinct[Annotated[Size, Field(ge=4)]], Field(min_length=3, max_length=32), AfterValidator(sorted)
]


class Scan(Section):
    """What is done at each size."""

    lattice: LatticeName = "square"
    cold: Window | None = None
    hot: Window | None = None
    train_samples: Annotated[Count, Field(ge=16)] = 1000
    temperatures: Annotated[Count, Field(ge=8, le=200)] = 20
    samples: Annotated[Count, Field(ge=64)] = 4000
    interval: Annotated[Count, Field(le=10_000)] = 8
    trials: Annotated[Count, Field(ge=4, le=1000)] = 16

    @property
    def windows(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The ranges of temperature of the cold and of the hot class."""
        cell = Lattice(self.lattice, 2)
        neighbours = 2 * cell.bond_count / cell.sites
        cold, hot = ((neighbours * low, neighbours * high) for low, high in (_COLD, _HOT))
        return self.cold or cold, self.hot or hot

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        (_, cold), (hot, _) = self.windows
        if cold >= hot:
            raise ValueError(
                f"cold reaches up to {cold:g} and hot down to {hot:g}; the transition must lie between"
            )
        return self


class Scaling(Scan):
    sizes: Sizes | None = None

    @property
    def all_sizes(self) -> list[int]:
        return self.sizes or _SIZES[Lattice(self.lattice, 2).dimensions]

    @property
    def scan(self) -> Scan:
        """Without the sizes, so that adding one changes nothing for the others."""
        return Scan(**self.model_dump(include=set(Scan.model_fields)))

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        for size in self.all_sizes:
            spins = max(self.samples, 8 * self.train_samples) * Lattice(self.lattice, size).sites
            if spins > MAX_SPINS:
                raise ValueError(
                    f"sizes: L = {size} takes {spins:.2g} spins at a time; the limit is {MAX_SPINS:.2g}"
                )
        return self
