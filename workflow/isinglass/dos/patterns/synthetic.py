"""The patterns of a curve on synthetic data. Test patterns are fresh ones, with no label flipped."""

from isinglass.data.labelled import in_proportion
from isinglass.data.synthetic import class_means, taught, teacher_student, two_gaussians, unrelated
from isinglass.dos.patterns.problem import Problem
from isinglass.dos.sweeps.specs import Gaussians, RandomLabels, Teacher
from isinglass.seeds import generator


def build(spec: Teacher | RandomLabels | Gaussians, seed: int, _source: str | None) -> Problem:
    assert spec.patterns is not None
    # A sweep keeps its noise, so that its curves differ by the swept parameter alone.
    identity, tested = spec.identity("ones", "separation", "angle", "flipped"), spec.test_patterns
    rng, fresh = generator(seed, "patterns", identity), generator(seed, "test patterns", identity)
    if isinstance(spec, Teacher):
        inputs, labels, teacher = teacher_student(rng, spec.features, spec.patterns)
        return Problem(inputs, labels, taught(fresh, teacher, tested) if tested else None, teacher)
    counts = spec.counts(spec.class_count)
    test_counts = in_proportion(tested, counts)
    if isinstance(spec, RandomLabels):
        training, test = unrelated(rng, spec.features, counts), unrelated(fresh, spec.features, test_counts)
    else:
        means = class_means(spec.features, spec.separation, spec.angle)
        training, test = (
            two_gaussians(rng, means, counts, spec.flipped),
            two_gaussians(fresh, means, test_counts, 0),
        )
    return Problem(*training, test if tested else None)
