"""The one schema of config.yaml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from isinglass.criticality.parameters import Scaling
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


def _known_style(style: str) -> str:
    import matplotlib.style  # only a study that has a style pays for this

    if (file := Path(style).expanduser()).is_file():
        return str(file)
    if style not in matplotlib.style.available:
        names = ", ".join(name for name in matplotlib.style.available if not name.startswith("_"))
        raise ValueError(f"{style} is neither a file nor one of Matplotlib's styles: {names}")
    return style


class Study(Section):
    seed: Annotated[Integer, Field(ge=0, lt=2**63)]
    results_dir: Folder
    figures_dir: Folder
    style: Annotated[str, AfterValidator(_known_style)] | None = None
    ising: IsingSettings
    gauge: GaugeSettings
    criticality: Scaling | None = None
    dos: DosSettings = DosSettings()

    @model_validator(mode="before")
    @classmethod
    def _one_lattice_unless_told(cls, values: Any) -> Any:
        ising, criticality = values.get("ising"), values.get("criticality")
        if isinstance(ising, Mapping) and isinstance(criticality, Mapping) and not criticality.get("lattice"):
            return {**values, "criticality": {**criticality, "lattice": ising.get("lattice", "square")}}
        return values

    @model_validator(mode="after")
    def _networks_fit_the_samples(self) -> Self:
        check_networks(self.gauge, self.ising)
        check_memory(self.gauge, self.ising)
        return self


def with_nulls(typed: Mapping[str, Any]) -> dict[str, Any]:
    """The values of --config, which Snakemake reads as text, with null as YAML would read it."""
    return {
        key: with_nulls(value) if isinstance(value, Mapping) else None if value in ("null", "~") else value
        for key, value in typed.items()
    }
