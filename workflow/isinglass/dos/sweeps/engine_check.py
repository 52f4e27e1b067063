"""The two checks of the sampler that are not ordinary curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from isinglass.dos.curve import DensityOfStates
from isinglass.dos.enumeration import exact_density_of_states, exact_ising_density_of_states
from isinglass.dos.sampling import SCHEDULES, ising_density_of_states
from isinglass.dos.sweeps.compute import patterns_of, solve
from isinglass.dos.sweeps.family import EngineCheck, ErrorHistory
from isinglass.dos.sweeps.kinds import parse_spec
from isinglass.dos.sweeps.specs import CurveSpec


def error_histories(spec: CurveSpec, seed: int, **options: Any) -> dict[str, ErrorHistory]:
    """Each schedule on the same patterns, to its last move."""
    problem = patterns_of(spec, seed)
    exact = exact_density_of_states(problem.inputs, problem.labels, spec.hidden)
    histories = {}
    for schedule in SCHEDULES:
        seen: list[DensityOfStates] = []
        endless = spec.model_copy(update={"schedule": schedule, "tolerance": 0.0})
        solve(endless, problem, seed, observe=seen.append, **options)
        deviations = np.array([dos.ln_g[exact.seen] - exact.ln_g[exact.seen] for dos in seen])
        histories[schedule] = ErrorHistory(
            np.array([dos.moves for dos in seen]), np.sqrt(np.mean(deviations**2, axis=1))
        )
    return histories


def check_engine(
    ising_size: int, recipes: Sequence[Mapping[str, Any]], seed: int, checkpoint: Path, **options: Any
) -> EngineCheck:
    parsed = [parse_spec(dict(values)) for values in recipes]
    runs = {",".join(spec.key): error_histories(spec, seed, **options) for spec in parsed}
    return EngineCheck(
        ising=ising_density_of_states(ising_size, seed=seed, checkpoint=checkpoint, **options),
        exact_ising=exact_ising_density_of_states(ising_size),
        histories={schedule: {name: run[schedule] for name, run in runs.items()} for schedule in SCHEDULES},
    )
