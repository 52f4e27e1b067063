"""The kinds of curve, by the config's word for their data."""

from typing import Any

from isinglass.dos.sweeps.pooled import Images, UserFile
from isinglass.dos.sweeps.specs import CurveSpec, Gaussians, IsingPatterns, RandomLabels, Teacher

KINDS: dict[str, type[CurveSpec]] = {
    "mnist": Images,
    "fashion_mnist": Images,
    "teacher": Teacher,
    "random": RandomLabels,
    "gaussians": Gaussians,
    "ising": IsingPatterns,
    "file": UserFile,
}


def parse_spec(values: dict[str, Any]) -> CurveSpec:
    return KINDS[values["data"]].model_validate(values)
