"""What a scan of the capacity may ask for, in the config and in the library alike."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from isinglass.dos.sweeps.specs import Moves, Tolerance
from isinglass.schema import Count, Distinct, Integer, Real, Section

LARGEST_ENUMERATED = 29  # features; from there on, a walk is faster
Loads = Annotated[Distinct[Annotated[Real, Field(gt=0, le=10)]], Field(min_length=1, max_length=100)]
Size = Annotated[Integer, Field(ge=3, le=1001)]
Draws = Annotated[Count, Field(le=100_000)]


class Scan(Section):
    labels: Literal["random", "teacher"]
    features: Size
    alphas: Loads
    draws: Draws
    test_patterns: Annotated[Count, Field(le=100_000)]
    tolerance: Tolerance
    max_moves: Moves

    @property
    def patterns(self) -> list[int]:
        return sorted({round(alpha * self.features) for alpha in self.alphas})

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.patterns[0] < 2:
            raise ValueError(
                f"alpha={min(self.alphas)} gives fewer than 2 patterns of {self.features} features"
            )
        return self
