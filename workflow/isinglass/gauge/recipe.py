"""How a network is built and trained."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from isinglass.schema import Count, Real, Section, switched_on

DENSE, CONVOLUTIONAL = "dense", "convolutional"
_WEIGHTS = {
    DENSE: ("hidden.kernel", "hidden.bias", "output.kernel", "output.bias"),
    CONVOLUTIONAL: ("filters.kernel", "hidden.kernel", "output.kernel", "output.bias"),
}

MOST_EPOCHS = 10_000
Epochs = Annotated[Count, Field(le=MOST_EPOCHS)]
BlockSize = Annotated[Count, Field(le=2_000)]
Rate = Annotated[Real, Field(gt=0)]
Strength = Annotated[Real, Field(ge=0)]
Share = Annotated[Real, Field(ge=0, le=1)]


def _by_layer(entries: Any) -> Any:
    if isinstance(entries, int | float | str):
        raise ValueError(f"expected a value for each layer, such as {{'hidden': {entries}}}")
    return switched_on(entries)


# Sorted, so that the order in which they are written is no part of a result's identity.
BY_LAYER = BeforeValidator(_by_layer), AfterValidator(lambda entries: dict(sorted(entries.items())))


def layer_of(weight: str) -> str:
    """Weights are named "layer.weight"."""
    return weight.rpartition(".")[0]


class CommonKeys(Section):
    """The keys of a recipe whose values never depend on the samples."""

    architecture: str
    hidden_units: Annotated[Count, Field(ge=2, le=64)] = 3
    filters: Annotated[Count, Field(le=64)] = 8
    batch_size: Annotated[Count, Field(le=65_536)] = 256
    beta_2: Annotated[Real, Field(ge=0, lt=1)] = 0.999
    warmup: Annotated[dict[str, Annotated[Share, Field(lt=1)]], *BY_LAYER] = {}
    cosine_decay: bool = False
    l2_ramp: Share = 0.0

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

    def unsuited_to(self, dimensions: int) -> str | None:
        """Why this network has no meaning on a lattice, if it has none."""
        if self.architecture == CONVOLUTIONAL and dimensions != 2:
            return (
                f"the paper's 2×2 convolution needs a flat lattice, and this one has {dimensions} dimensions"
            )
        return None

    def check_layers(self, names: list[str]) -> None:
        """Refuse a rate or a penalty that would reach none of the weights."""
        by_layer = {key: entries for key, entries in self if isinstance(entries, dict)}
        for key, entries in by_layer.items():
            for name in entries.keys() - {*map(layer_of, names), *names}:
                raise ValueError(f"{key}.{name} names no layer or weight; the weights are {', '.join(names)}")


class Recipe(CommonKeys):
    """Everything that decides what a trial learns. Every number means just what it says."""

    block_size: BlockSize = 5
    epochs: Epochs = 10
    learning_rate: Rate = 1e-3
    layer_rates: Annotated[dict[str, Rate], *BY_LAYER] = {}
    l2: Annotated[dict[str, Strength], *BY_LAYER] = {}

    def blocks(self, trials: int) -> int:
        return -(-trials // self.block_size)

    def trials_in(self, block: int) -> range:
        return range(block * self.block_size, (block + 1) * self.block_size)
