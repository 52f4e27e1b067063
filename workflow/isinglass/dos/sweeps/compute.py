"""From specifications to curves."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.enumeration import exact_density_of_states
from isinglass.dos.patterns.problem import Problem
from isinglass.dos.sampling import density_of_states
from isinglass.dos.sweeps.family import Curve, Family
from isinglass.dos.sweeps.kinds import parse_spec
from isinglass.dos.sweeps.specs import CurveSpec
from isinglass.progress import progress
from isinglass.seeds import generator

_blas = cache(ThreadpoolController)


def patterns_of(spec: CurveSpec, seed: int, source: str | None = None) -> Problem:
    """The builder is imported by name, so that a curve loads, and depends on, only its own kind of data."""
    builder = import_module(spec.builder)
    with _blas().limit(limits=1):  # the last bits of a product would otherwise depend on --cores
        return builder.build(spec, seed, source)


def solve(spec: CurveSpec, problem: Problem, seed: int, **options: Any) -> DensityOfStates:
    """The spec's own tolerance and max_moves take precedence over those in `options`."""
    arguments = problem.inputs, problem.labels, spec.hidden
    shared: dict[str, Any] = {
        "seed": int(generator(seed, "walkers", spec.identity(), spec.hidden).integers(2**63))
    }
    if spec.is_observed:
        shared |= {
            "test": problem.test,
            "teacher": problem.teacher,
            "overlap": True,
            "examples": spec.examples,
        }
    if spec.schedule == "exact":
        return exact_density_of_states(*arguments, **shared, threads=options.get("threads", 1))
    options |= shared | spec.model_dump(include={"tolerance", "max_moves", "schedule"}, exclude_none=True)
    return density_of_states(*arguments, **options)


def prepare_family(
    recipes: Sequence[Mapping[str, Any]], seed: int, source: str | None
) -> list[tuple[CurveSpec, Problem]]:
    """All patterns come first, so that a fault in the last does not wait for the sampling of the others."""
    return [(spec, patterns_of(spec, seed, source)) for spec in (parse_spec(dict(keys)) for keys in recipes)]


def solve_family(
    problems: Sequence[tuple[CurveSpec, Problem]], seed: int, checkpoints: Path, **options: Any
) -> Family:
    """Curves keep their last checkpoint, so a family that grew or was interrupted repeats no sampling."""
    curves = {}
    with progress(len(problems), "curves", "curves") as bar:
        for spec, problem in problems:
            dos = solve(spec, problem, seed, checkpoint=checkpoints / f"{spec.name}.state", **options)
            parts = problem._asdict()
            parts["test_inputs"], parts["test_labels"] = parts.pop("test") or (None, None)
            curves[spec.name] = Curve(json.dumps(spec.plain()), dos=dos, seed=seed, **parts)
            bar.update()
    return Family(curves)
