"""The `gauge:` part of the config."""

from typing import Annotated

from pydantic import AfterValidator, Field

from isinglass.gauge.defaults import NetworkSettings, Trials
from isinglass.gauge.recipe import Recipe
from isinglass.papers.gauge.catalogue import PAPER_ARCHITECTURES
from isinglass.schema import Count, Distinct, Entries, Section
from isinglass.study.ising.settings import IsingSettings

MAX_BLOCKS = 20_000

GaugeCount = Annotated[Count, Field(le=8)]


class LimitsSettings(Section):
    """The sweeps of the figure gauge_limits."""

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


def recipe_for(network: NetworkSettings, ising: IsingSettings, betas: list[float], trials: int) -> Recipe:
    """For so many trainings on these of the temperatures."""
    return network.completed(ising.geometry.sites, ising.training_samples(betas), trials)


def check_networks(gauge: GaugeSettings, ising: IsingSettings) -> None:
    """Checks that span keys. Their messages carry the whole key."""
    for name, network in gauge.networks.items():
        key = f"gauge.networks.{name}"
        if network.architecture != PAPER_ARCHITECTURES.get(name, network.architecture):
            raise ValueError(
                f"{key}.architecture: the paper's figures need {name} to be {PAPER_ARCHITECTURES[name]}; "
                "give another architecture another name"
            )
        most_trials = max(gauge.trials_of(name), gauge.limits.trials * (name in PAPER_ARCHITECTURES))
        recipe = recipe_for(network, ising, ising.betas, gauge.trials_of(name))
        if (blocks := recipe.blocks(most_trials)) > MAX_BLOCKS:
            raise ValueError(f"{key}.block_size: that takes {blocks} jobs; the limit is {MAX_BLOCKS}")
