"""The `gauge:` part of the config."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from isinglass.ising.settings import IsingSettings
from isinglass.schema import Count, Distinct, Entries, Real, Section, switched_on

DENSE, CONVOLUTIONAL = "dense", "convolutional"
PAPER_NETWORKS = {"fnn": DENSE, "cnn": CONVOLUTIONAL}
MAX_TRAINING_MB = 256_000
MAX_BLOCKS = 20_000
_WEIGHTS = {
    DENSE: ("hidden.kernel", "hidden.bias", "output.kernel", "output.bias"),
    CONVOLUTIONAL: ("filters.kernel", "hidden.kernel", "output.kernel", "output.bias"),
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
        """Refuse a rate or a penalty that would reach none of the weights, each named "layer.weight"."""
        layers = list(dict.fromkeys(name.rpartition(".")[0] for name in weights))
        for key, entries in (("layer_rates", self.layer_rates), ("l2", self.l2)):
            for name in entries.keys() - {*layers, *weights}:
                raise ValueError(
                    f"{key}.{name} names no layer or weight; the weights are {', '.join(weights)}"
                )


class NetworkSettings(Recipe):
    trials: Trials | None = None

    def recipe(self) -> dict[str, object]:
        """Without `trials`, so that asking for more of them retrains nothing."""
        return self.model_dump(mode="json", exclude={"trials"})

    def blocks(self, trials: int) -> int:
        return -(-trials // self.block_size)

    def block_mb(self, ising: IsingSettings) -> float:
        """One stored block."""
        maps = self.filters if self.architecture == CONVOLUTIONAL else 1
        per_unit = maps * ising.size**2 + len(ising.betas) * ising.test_samples
        return 4e-6 * self.block_size * self.hidden_units * per_unit

    def training_mb(self, ising: IsingSettings, gauges: int) -> float:
        """TensorFlow, the samples, the weights with Adam's moments and the gradients, and one batch."""
        planes = {DENSE: 1, CONVOLUTIONAL: 6}.get(self.architecture, 32)
        batch = 16e-6 * max(self.batch_size, 256) * planes * ising.size**2
        gauged = 8e-6 * gauges * self.block_size * planes * ising.size**2
        return 1150 + 2.5 * ising.spins_mb + 10 * self.block_mb(ising) + batch + gauged

    def training_minutes(self, ising: IsingSettings) -> float:
        """Allows about five times the time measured for each site, sample, epoch and trial."""
        columns = {DENSE: 1, CONVOLUTIONAL: 12}.get(self.architecture, 600) * (self.hidden_units - 1)
        width = self.block_size + (0 if self.source else 32)  # narrow blocks use the processor less well
        visits = self.epochs * len(ising.betas) * ising.train_samples * max(1, 256 / self.batch_size)
        return 3 + 1.5e-10 * columns * width * visits * max(ising.size**2, 1024) / 60


class LimitsSettings(Section):
    """The sweeps of figures/gauge_limits.pdf."""

    trials: Trials = 100
    control_trials: Annotated[Count, Field(le=1000)] = 10
    beta_cuts: Annotated[Count, Field(le=200)] = 6
    gauges: Annotated[Distinct[GaugeCount], Field(min_length=1), AfterValidator(sorted)] = [1, 2, 3, 4]


class GaugeSettings(Section):
    trials: Trials
    gauges: Annotated[GaugeCount, Field(ge=2)] = 2
    networks: Entries[NetworkSettings]
    limits: LimitsSettings = LimitsSettings()

    def trials_of(self, network: str) -> int:
        return self.networks[network].trials or self.trials

    def check_against(self, ising: IsingSettings) -> None:
        """Checks that span keys. Their messages carry the whole key."""
        for name, network in self.networks.items():
            key = f"gauge.networks.{name}"
            if network.architecture != PAPER_NETWORKS.get(name, network.architecture):
                raise ValueError(
                    f"{key}.architecture: the paper's figures need {name} to be {PAPER_NETWORKS[name]}; "
                    "give another architecture another name"
                )
            if (blocks := network.blocks(self.trials_of(name))) > MAX_BLOCKS:
                raise ValueError(f"{key}.block_size: that takes {blocks} jobs; the limit is {MAX_BLOCKS}")
            if (need := network.training_mb(ising, self.gauges)) > MAX_TRAINING_MB:
                raise ValueError(
                    f"{key}: a job would need {need / 1000:.0f} GB and the limit is {MAX_TRAINING_MB // 1000} GB; "
                    "lower block_size, batch_size or ising.size"
                )
