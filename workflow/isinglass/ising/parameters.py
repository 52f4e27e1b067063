"""The arguments of the sampler and of the exact solution, and their limits."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from isinglass.ising.lattice import Lattice, LatticeName
from isinglass.schema import Count, Distinct, Integer, Real, Section

MAX_SPINS = 2**33
MAX_SITE_UPDATES = 10**15

Size = Annotated[Integer, Field(ge=2, le=1024)]
# Adding zero turns -0.0 into 0.0, which would otherwise name another file and another random stream.
Beta = Annotated[Real, Field(ge=0), AfterValidator(lambda beta: beta + 0.0)]
Betas = Annotated[Distinct[Beta], Field(min_length=1, max_length=200), AfterValidator(sorted)]


class Chain(Section):
    """How one Markov chain is run."""

    lattice: LatticeName = "square"
    size: Size
    thermalization: Annotated[Integer, Field(ge=0)]
    interval: Count

    @property
    def geometry(self) -> Lattice:
        return Lattice(self.lattice, self.size)

    def sweeps(self, samples: int) -> int:
        return self.thermalization + samples * self.interval

    def check_length(self, samples: int, key: str) -> None:
        if samples * self.geometry.sites > MAX_SPINS:
            raise ValueError(
                f"{key} × sites is {samples * self.geometry.sites:.2g} spins; the limit is {MAX_SPINS:.2g}"
            )
        if (updates := self.sweeps(samples) * self.geometry.sites) > MAX_SITE_UPDATES:
            raise ValueError(
                f"(thermalization + {key} × interval) × sites is {updates:.2g} site updates; "
                f"the limit is {MAX_SITE_UPDATES:.0e}"
            )


class SampleRequest(Chain):
    """The arguments of one call to the sampler."""

    beta: Beta
    samples: Count

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        self.check_length(self.samples, "samples")
        return self


class Classes(Section):
    """A lattice and the temperatures to be told apart."""

    size: Size
    betas: Betas
