"""The `gauge:` part of the config."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from isinglass.ising.settings import IsingSettings
from isinglass.schema import Count, Distinct, Entries, Name, Real, Section, switched_on

DENSE, CONVOLUTIONAL = "dense", "convolutional"
MAX_TRAINING_MB = 256_000
MAX_BLOCKS = 20_000
_WEIGHTS = {
    DENSE: ("hidden/kernel", "hidden/bias", "output/kernel", "output/bias"),
    CONVOLUTIONAL: ("filters/kernel", "hidden/kernel", "output/kernel", "output/bias"),
}

Trials = Annotated[Count, Field(le=100_000)]
GaugeCount = Annotated[Count, Field(le=8)]
Rate = Annotated[Real, Field(gt=0)]
Strength = Annotated[Real, Field(ge=0)]


class Recipe(Section):
    """Everything that decides what a trial learns."""

    architecture: str
    hidden_units: Annotated[Count, Field(ge=2, le=64)] = 3
    filters: Annotated[Count, Field(le=64)] = 8
    epochs: Annotated[Count, Field(le=10_000)] = 10
    batch_size: Annotated[Count, Field(le=65_536)] = 256
    block_size: Annotated[Count, Field(le=2_000)] = 5
    learning_rate: Rate = 1e-3
    layer_rates: Annotated[dict[str, Rate], BeforeValidator(switched_on)] = {}
    cosine_decay: bool = False
    l2: Annotated[dict[str, Strength], BeforeValidator(switched_on)] = {}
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

    def check_layers(self, weights: list[str]) -> None:
        """Refuse a rate or a penalty that would reach none of the weights, each named "layer/weight"."""
        layers = list(dict.fromkeys(name.rpartition("/")[0] for name in weights))
        for key, entries in (("layer_rates", self.layer_rates), ("l2", self.l2)):
            for name in entries.keys() - {*layers, *weights}:
                raise ValueError(
                    f"{key}.{name} names no layer or weight; the weights are {', '.join(weights)}"
                )

    def rate_of(self, weight: str) -> float:
        return self.layer_rates.get(
            weight, self.layer_rates.get(weight.rpartition("/")[0], self.learning_rate)
        )

    def l2_of(self, weight: str) -> float:
        """A layer's entry stands for its kernel alone, like Keras's kernel_regularizer."""
        layer, _, kind = weight.rpartition("/")
        return self.l2.get(weight, self.l2.get(layer, 0.0) if kind.endswith("kernel") else 0.0)


class NetworkSettings(Recipe):
    trials: Trials | None = None

    def recipe(self) -> dict[str, object]:
        """Without `trials`, so that asking for more of them retrains nothing."""
        return self.model_dump(mode="json", exclude={"trials"})


class LimitsSettings(Section):
    """The sweeps of figures/gauge_limits.pdf."""

    trials: Trials = 50
    networks: Distinct[Name] = ["fnn", "cnn"]
    beta_cuts: Annotated[Count, Field(le=200)] = 6
    gauges: Annotated[Distinct[GaugeCount], Field(min_length=1)] = [1, 2, 3, 4]


class GaugeSettings(Section):
    trials: Trials
    gauges: Annotated[GaugeCount, Field(ge=2)] = 2
    networks: Entries[NetworkSettings]
    limits: LimitsSettings = LimitsSettings()

    def trials_of(self, network: str) -> int:
        return self.networks[network].trials or self.trials

    def check_against(self, ising: IsingSettings) -> None:
        """Checks that span sections. Their messages carry the whole key."""
        most_gauges = max(self.gauges, *self.limits.gauges)
        for key in ("train_samples", "test_samples"):
            if getattr(ising, key) < most_gauges:
                raise ValueError(
                    f"ising.{key}: each of {most_gauges} gauges needs a sample of every temperature"
                )
