"""The one schema of config.yaml."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from isinglass.dos.settings import DosSettings
from isinglass.gauge.settings import GaugeSettings
from isinglass.ising.settings import IsingSettings
from isinglass.schema import Integer, Section


def _usable_folder(path: str) -> str:
    if "{" in path or "}" in path:
        raise ValueError("Snakemake would read the braces in this path as a wildcard")
    return path


Folder = Annotated[str, Field(min_length=1), AfterValidator(_usable_folder)]


class Study(Section):
    seed: Annotated[Integer, Field(ge=0, lt=2**63)]
    results_dir: Folder
    figures_dir: Folder
    ising: IsingSettings
    gauge: GaugeSettings
    dos: DosSettings = DosSettings()

    @model_validator(mode="after")
    def _networks_fit_the_samples(self) -> Self:
        self.gauge.check_against(self.ising)
        return self
