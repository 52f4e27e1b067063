"""The one schema of config.yaml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from isinglass.schema import Integer, Section
from isinglass.study.dos.settings import DosSettings
from isinglass.study.gauge.needs import check_memory
from isinglass.study.gauge.settings import GaugeSettings, check_networks
from isinglass.study.ising.settings import IsingSettings


def _usable_folder(path: str) -> str:
    if "{" in path or "}" in path:
        raise ValueError("Snakemake would read the braces in this path as a wildcard")
    return str(Path(path).expanduser())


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
        check_networks(self.gauge)
        check_memory(self.gauge, self.ising)
        return self


def with_nulls(typed: Mapping[str, Any]) -> dict[str, Any]:
    """The values of --config, which Snakemake reads as text, with null as YAML would read it."""
    return {
        key: with_nulls(value) if isinstance(value, Mapping) else None if value in ("null", "~") else value
        for key, value in typed.items()
    }
