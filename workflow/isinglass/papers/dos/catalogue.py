"""The figures of the density-of-states study: the config's key for each, its sweeps, and how it is drawn.

Planning reads this, so it imports nothing that draws.
"""

from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from isinglass.dos.loads import Draws, Loads, Scan, Size
from isinglass.dos.sweeps.expansion import CloneSweep, GaussianSweep, IsingSweep, OwnSweep, Sweep
from isinglass.dos.sweeps.kinds import parse_spec
from isinglass.dos.sweeps.specs import Counted, CurveSpec, Moves, Tolerance
from isinglass.schema import Count, Entries, Integer, Section, switched_on

_MAX_SWEEPS_IN_FIGURE = 8

Sweeps = dict[str, list[CurveSpec]]


class Drawn(NamedTuple):
    function: str  # MODULE:FUNCTION in this package
    in_paper: bool = True
    caption: str | None = None


OWN_DATA = Drawn("own_data:own_data", in_paper=False, caption="dos_own_data")


def _two_chosen_classes(sweep: list[CurveSpec]) -> list[CurveSpec]:
    if not all(isinstance(spec, Counted) and spec.class_count == 2 for spec in sweep):
        raise ValueError(
            "this figure sweeps `ones`, so it needs two classes of images, gaussians, random or file"
        )
    return sweep


def with_exact_twins(sweep: list[CurveSpec]) -> list[CurveSpec]:
    """Each curve, followed by the same one enumerated."""
    exact = {"schedule": "exact", "tolerance": None, "max_moves": None}
    return [curve for spec in sweep for curve in (spec, parse_spec(spec.plain() | exact))]


def _synthetic_and_enumerable(sweep: list[CurveSpec]) -> list[CurveSpec]:
    if any(spec.data not in ("teacher", "random", "gaussians") for spec in sweep):
        raise ValueError("data must be teacher, random or gaussians")
    with_exact_twins(sweep)
    return sweep


Panels = Annotated[Entries[Sweep], Field(max_length=_MAX_SWEEPS_IN_FIGURE)]
Imbalances = Annotated[
    Entries[Annotated[Sweep, AfterValidator(_two_chosen_classes)]], Field(max_length=_MAX_SWEEPS_IN_FIGURE)
]


class Validation(Section):
    """Sampled curves against exact ones."""

    enumerated: Entries[Annotated[Sweep, AfterValidator(with_exact_twins)]]
    ising_size: Annotated[Integer, Field(ge=2, le=32, multiple_of=2)]
    schedules: Annotated[Sweep, AfterValidator(_synthetic_and_enumerable)]


Sizes = Annotated[dict[Size, Draws], BeforeValidator(switched_on), Field(max_length=_MAX_SWEEPS_IN_FIGURE)]


class CapacityScans(Section):
    """For each kind of labels, the draws at each N."""

    alphas: Loads
    random: Sizes = Field(default={})
    teacher: Sizes = Field(default={})
    test_patterns: Count = 200
    tolerance: Tolerance = 0.05
    max_moves: Moves = 10**8

    def scans(self) -> dict[str, Scan]:
        shared = self.model_dump(exclude={"random", "teacher"})
        return {
            f"{labels}_N{features}": Scan.checked(labels=labels, features=features, draws=draws, **shared)
            for labels in ("random", "teacher")
            for features, draws in sorted(getattr(self, labels).items())
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.scans()
        return self


class DosFigures(Section):
    """The key NAME gives the figure dos_NAME."""

    fig1: Annotated[Panels, Drawn("overview:overview")] = Field(default={})
    fig2: Annotated[Imbalances, Drawn("imbalance:imbalance")] = Field(default={})
    fashion: Annotated[Imbalances, Drawn("imbalance:imbalance")] = Field(default={})
    separation: Annotated[GaussianSweep | None, Drawn("sweeps:separation")] = None
    angle: Annotated[GaussianSweep | None, Drawn("sweeps:angle")] = None
    mislabelling: Annotated[GaussianSweep | None, Drawn("sweeps:mislabelling")] = None
    clones: Annotated[CloneSweep | None, Drawn("sweeps:clones")] = None
    validation: Annotated[Validation | None, Drawn("engine:validation")] = None
    scaling: Annotated[Panels, Drawn("engine:scaling")] = Field(default={})
    ising: Annotated[IsingSweep | None, Drawn("extras:ising", in_paper=False)] = None
    capacity: Annotated[CapacityScans | None, Drawn("capacity:capacity", in_paper=False)] = None
    generalisation: Annotated[CloneSweep | None, OWN_DATA] = None
    datasets: Entries[OwnSweep] = Field(default={})

    @field_validator("datasets")
    @classmethod
    def _names_are_free(cls, datasets: Sweeps) -> Sweeps:
        taken = set(FIGURES)
        for name in datasets:
            if name.lower() in taken:  # some file systems ignore letter case
                raise ValueError(f"{name} is already the name of a figure; choose another")
            taken.add(name.lower())
        return datasets

    def figures(self) -> dict[str, Sweeps]:
        """The named sweeps of each figure that is switched on."""
        figures = {}
        for name in FIGURES:
            entry = getattr(self, name)
            if isinstance(entry, Validation):
                figures[name] = entry.enumerated
            elif entry and not isinstance(entry, CapacityScans):  # which keeps no curves
                figures[name] = entry if isinstance(entry, dict) else {name: entry}
        return figures | {name: {name: sweep} for name, sweep in self.datasets.items()}


FIGURES = {
    name: note
    for name, field in DosFigures.model_fields.items()
    for note in field.metadata
    if isinstance(note, Drawn)
}
