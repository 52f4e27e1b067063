"""How a network is built and trained."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from isinglass.schema import Count, Real, Section, switched_on

DENSE, CONVOLUTIONAL = "dense", "convolutional"
_WEIGHTS = {
    DENSE: ("hidden.kernel", "hidden.bias", "output.kernel", "output.bias"),
    CONVOLUTIONAL: ("filters.kernel", "hidden.kernel", "output.kernel", "output.bias"),
}

Rate = Annotated[Real, Field(gt=0)]
Strength = Annotated[Real, Field(ge=0)]
# Sorted, so that the order in which they are written is no part of a result's identity.
_BY_LAYER = BeforeValidator(switched_on), AfterValidator(lambda entries: dict(sorted(entries.items())))


class Recipe(Section):
    """Everything that decides what a trial learns."""

    architecture: str
    hidden_units: Annotated[Count, Field(ge=2, le=64)] = 3
    filters: Annotated[Count, Field(le=64)] = 8
    epochs: Annotated[Count, Field(le=10_000)] = 10
    batch_size: Annotated[Count, Field(le=65_536)] = 256
    block_size: Annotated[Count, Field(le=2_000)] = 5
    learning_rate: Rate = 1e-3
    layer_rates: Annotated[dict[str, Rate], *_BY_LAYER] = {}
    cosine_decay: bool = False
    l2: Annotated[dict[str, Strength], *_BY_LAYER] = {}
    l2_ramp: Annotated[Real, Field(ge=0, le=1)] = 0.0

    @field_validator("architecture")
    @classmethod
    def _known_architecture(cls, architecture: str) -> str:
        file, _, function = architecture.rpartition(":")
        if architecture not in _WEIGHTS and not (file.endswith(".py") and function.isidentifier()):
            raise ValueError(f"expected {DENSE}, {CONVOLUTIONAL} or FILE.py:FUNCTION, not {architecture!r}")
        return architecture

    @model_validator(mode="after")
    def _known_layers(self) -> Self:
        if self.source is None:
            self.check_layers(list(_WEIGHTS[self.architecture]))
        return self

    @property
    def source(self) -> Path | None:
        """The user's Python file, if the architecture is not one of the paper's."""
        return None if self.architecture in _WEIGHTS else Path(self.architecture.rpartition(":")[0])

    @property
    def function(self) -> str:
        return self.architecture.rpartition(":")[2]

    def trials_in(self, block: int) -> range:
        return range(block * self.block_size, (block + 1) * self.block_size)

    def check_layers(self, names: list[str]) -> None:
        """Refuse a rate or a penalty that would reach none of the weights, each named "layer.weight"."""
        layers = list(dict.fromkeys(name.rpartition(".")[0] for name in names))
        for key, entries in (("layer_rates", self.layer_rates), ("l2", self.l2)):
            for name in entries.keys() - {*layers, *names}:
                raise ValueError(f"{key}.{name} names no layer or weight; the weights are {', '.join(names)}")
