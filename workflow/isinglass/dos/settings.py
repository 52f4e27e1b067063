"""The `dos:` part of the config: which curves each figure shows, and what computing them takes."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from isinglass.dos.data.formats import find_idx_files
from isinglass.dos.data.recipes import Counted, Images, Moves, Recipe, Tolerance, UserFile, parse_recipe
from isinglass.dos.data.sizes import guess_shape
from isinglass.dos.sweeps import CloneSweep, GaussianSweep, IsingSweep, OwnSweep, Sweep
from isinglass.schema import Count, Entries, Integer, Section

PAPER_FIGURES = (
    "fig1",
    "fig2",
    "fashion",
    "separation",
    "angle",
    "mislabelling",
    "clones",
    "validation",
    "scaling",
)
_MAX_SWEEPS_IN_FIGURE = 8

Sweeps = dict[str, list[Recipe]]


def _holds_training_files(folder: str) -> str:
    path = Path(folder).expanduser()
    find_idx_files(path)
    return str(path)


def _two_chosen_classes(sweep: list[Recipe]) -> list[Recipe]:
    if not all(isinstance(recipe, Counted) and recipe.class_count == 2 for recipe in sweep):
        raise ValueError(
            "this figure sweeps `ones`, so it needs two classes of images, gaussians, random or file"
        )
    return sweep


def _enumerable(sweep: list[Recipe]) -> list[Recipe]:
    """Each curve, followed by its exact twin."""
    return [curve for recipe in sweep for curve in (recipe, enumerated(recipe))]


def enumerated(recipe: Recipe) -> Recipe:
    return parse_recipe(recipe.plain() | {"schedule": "exact", "tolerance": None, "max_moves": None})


def _synthetic_and_enumerable(sweep: list[Recipe]) -> list[Recipe]:
    if any(recipe.data not in ("teacher", "random", "gaussians") for recipe in sweep):
        raise ValueError("data must be teacher, random or gaussians")
    _enumerable(sweep)
    return sweep


ImageFolder = Annotated[str, AfterValidator(_holds_training_files)]
Url = Annotated[str, Field(pattern=r"^https?://")]
Panels = Annotated[Entries[Sweep], Field(max_length=_MAX_SWEEPS_IN_FIGURE)]
Imbalances = Annotated[
    Entries[Annotated[Sweep, AfterValidator(_two_chosen_classes)]], Field(max_length=_MAX_SWEEPS_IN_FIGURE)
]


class Validation(Section):
    """Sampled curves against exact ones."""

    enumerated: Entries[Annotated[Sweep, AfterValidator(_enumerable)]]
    ising_size: Annotated[Integer, Field(ge=2, le=32, multiple_of=2)]
    schedules: Annotated[Sweep, AfterValidator(_synthetic_and_enumerable)]


class DosSettings(Section):
    mnist_dir: ImageFolder | None = None
    fashion_mnist_dir: ImageFolder | None = None
    download: bool = True
    mnist_url: Url = "https://ossci-datasets.s3.amazonaws.com/mnist/"
    fashion_mnist_url: Url = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"

    tolerance: Tolerance = 0.02
    max_moves: Moves = 10**9
    walkers: Annotated[Integer, Field(ge=4, le=256)] = 16
    threads: Count = 4

    fig1: Panels = Field(default={})
    fig2: Imbalances = Field(default={})
    fashion: Imbalances = Field(default={})
    separation: GaussianSweep | None = None
    angle: GaussianSweep | None = None
    mislabelling: GaussianSweep | None = None
    clones: CloneSweep | None = None
    validation: Validation | None = None
    scaling: Panels = Field(default={})
    ising: IsingSweep | None = None
    datasets: Entries[OwnSweep] = Field(default={})

    @field_validator("datasets")
    @classmethod
    def _names_are_free(cls, datasets: Sweeps) -> Sweeps:
        taken = {*PAPER_FIGURES, "ising"}
        for name in datasets:
            if name.lower() in taken:  # some file systems ignore letter case
                raise ValueError(f"{name} is already the name of a figure; choose another")
            taken.add(name.lower())
        return datasets

    def figures(self) -> dict[str, Sweeps]:
        """The named sweeps of each figure that is switched on."""
        figures = {}
        for name in (*PAPER_FIGURES, "ising"):
            entry = getattr(self, name)
            if isinstance(entry, Validation):
                figures[name] = entry.enumerated
            elif entry:
                figures[name] = entry if isinstance(entry, dict) else {name: entry}
        return figures | {name: {name: sweep} for name, sweep in self.datasets.items()}

    def families(self) -> dict[str, "FamilyJob"]:
        """Every curve of every figure once, in the job that computes it."""
        members: dict[str, list[Recipe]] = {}
        unique = {recipe.key: recipe for recipe in _recipes(self.figures().values())}
        for (family, _), recipe in sorted(unique.items()):
            members.setdefault(family, []).append(recipe)
        return {family: FamilyJob(self, recipes) for family, recipes in members.items()}

    def engine_check(self) -> "FamilyJob":
        """For its needs: each curve runs twice and is enumerated, and the Ising model counts as one more."""
        sweep = self.validation.schedules if self.validation else []
        unlimited = sweep[0].model_copy(update={"max_moves": None})
        return FamilyJob(self, [*sweep, *_enumerable(sweep), unlimited])

    def image_source(self, name: str) -> dict[str, str | None]:
        folder = getattr(self, f"{name}_dir")
        return {
            "folder": folder,
            "url": getattr(self, f"{name}_url") if self.download and not folder else None,
        }

    def can_build(self, sweeps: Sweeps) -> bool:
        """With downloads off, images beyond the bundled digits are there only if a folder holds them."""
        needed = {r.data for r in _recipes([sweeps]) if isinstance(r, Images) and not r.is_bundled}
        return all(any(self.image_source(name).values()) for name in needed)

    def precision(self) -> dict[str, Any]:
        return self.model_dump(include={"tolerance", "max_moves", "walkers"})


def _recipes(figures: Iterable[Sweeps]) -> Iterator[Recipe]:
    return (recipe for sweeps in figures for sweep in sweeps.values() for recipe in sweep)


class FamilyJob:
    """Curves that one job computes, and what it needs. The coefficients were fitted to measured runs."""

    def __init__(self, settings: DosSettings, recipes: list[Recipe]) -> None:
        self._settings, self.recipes = settings, recipes

    @staticmethod
    def _shape(recipe: Recipe) -> tuple[float, float]:
        rows, features = guess_shape(recipe.file) if isinstance(recipe, UserFile) else (0, recipe.input_size)
        return recipe.patterns or rows, features

    def _nanoseconds_per_move(self, recipe: Recipe) -> float:
        patterns, _ = self._shape(recipe)
        return 10 + 0.04 * patterns * (2 + recipe.class_count if recipe.hidden else 1)

    def _seconds(self, recipe: Recipe) -> float:
        """At most: if the curve runs to its last move."""
        moves = (
            2**recipe.weights if recipe.schedule == "exact" else recipe.max_moves or self._settings.max_moves
        )
        return 1e-9 * moves * self._nanoseconds_per_move(recipe)

    @property
    def threads(self) -> int:
        """Many short curves are better spread over jobs; only long ones share out their walkers."""
        long = max(map(self._seconds, self.recipes)) > 100
        return min(self._settings.threads, self._settings.walkers) if long else 1

    @property
    def minutes(self) -> float:
        """Allows a processor three times slower than measured, and no gain from threads."""
        return 5 + 3 * sum(map(self._seconds, self.recipes)) / 60

    @property
    def stored_mb(self) -> float:
        return sum(8e-6 * patterns * features for patterns, features in map(self._shape, self.recipes))

    @property
    def mem_mb(self) -> float:
        first = self.recipes[0]
        file_mb = 32e-6 * math.prod(guess_shape(first.file)) if isinstance(first, UserFile) else 0
        return 400 + self.stored_mb + file_mb + max(map(self._working_mb, self.recipes))

    def _working_mb(self, recipe: Recipe) -> float:
        patterns, features = self._shape(recipe)
        cloned = 7000 * recipe.class_count if isinstance(recipe, Images) and recipe.clone != "real" else 0
        walkers = self._settings.walkers * (
            16 * patterns * (recipe.hidden + 8) + 4 * max(1, recipe.hidden) * features
        )
        return 1e-6 * (32 * (patterns + cloned) * features + walkers)
