"""The patterns of a curve on synthetic data."""

import numpy as np

from isinglass.data.labelled import Labelled
from isinglass.data.synthetic import class_means, random_signs, teacher_student, two_gaussians
from isinglass.dos.sweeps.specs import Gaussians, RandomLabels, Teacher
from isinglass.seeds import generator


def build(spec: Teacher | RandomLabels | Gaussians, seed: int, _source: str | None) -> Labelled:
    assert spec.patterns is not None
    # A sweep keeps its noise, so that its curves differ by the swept parameter alone.
    rng = generator(seed, "patterns", spec.identity("ones", "separation", "angle", "flipped"))
    if isinstance(spec, Teacher):
        return teacher_student(rng, spec.features, spec.patterns)
    counts = spec.counts(spec.class_count)
    if isinstance(spec, RandomLabels):
        return random_signs(rng, spec.patterns, spec.features), np.repeat(range(len(counts)), counts)
    return two_gaussians(rng, class_means(spec.features, spec.separation, spec.angle), counts, spec.flipped)
