"""What the networks of each level are like: their test error, their overlaps, and a few examples.

All come from configurations that the walk or the enumeration kept on its way, so they cannot change ln g.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isinglass.dos.curve import DensityOfStates, Floats, Signs
from isinglass.dos.limits import FEWEST_SAMPLES, MAX_EXAMPLES, check_observed
from isinglass.dos.problem import checked_teacher, checked_test, whole_number
from isinglass.dos.samples import Samples
from isinglass.dos.systems.base import Model
from isinglass.dos.systems.forward import Classifier, blocks
from isinglass.estimates import Estimate
from isinglass.seeds import generator

if TYPE_CHECKING:
    from isinglass.dos.level_means import Groups

_MOST_SAMPLES = 1024  # of each level
_RANDOM_PROBES = 256
_SHARE_OF_WORK = 0.1
_PRODUCTS_IN_AN_OPERATION = 12  # a matrix product against a vector operation of the walk


@dataclass(frozen=True)
class Observer:
    """What is wanted of the levels of a model. Without a `classifier` that is examples alone."""

    model: Model
    examples: int
    seed: int
    classifier: Classifier | None = None
    test: Classifier | None = None
    teacher: Floats | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """What decides the sizes of the sieves."""
        return self.examples, self._cost

    def samples_for(self, work: float) -> int:
        """How many samples of each level are cheap beside so many vector operations."""
        affordable = _SHARE_OF_WORK * work / (self._cost * len(self.model.energy))
        return max(self.examples, int(np.clip(affordable, FEWEST_SAMPLES, _MOST_SAMPLES)))

    @cached_property
    def _cost(self) -> float:
        """Of keeping and measuring one sample, in vector operations."""
        weights, shape = self.model.weight_count, self._probes and self._probes.shape
        products = shape.patterns * (weights + 64 * (shape.hidden + shape.classes)) if shape else 0
        return 2000 + 24 * weights + products / _PRODUCTS_IN_AN_OPERATION

    @cached_property
    def _probes(self) -> Classifier | None:
        """The patterns on which networks are compared: the test patterns, or random ones for a hidden layer."""
        if self.test or not (self.classifier and self.classifier.shape.hidden):
            return self.test
        shape = self.classifier.shape._replace(patterns=_RANDOM_PROBES)
        patterns = np.rint(1000 * generator(self.seed, "probes").standard_normal(shape[:2])).astype(np.int16)
        return Classifier(patterns, np.zeros(_RANDOM_PROBES, np.intp), shape)

    def describe(
        self, curve: DensityOfStates, samples: Samples, folded: bool, work: float
    ) -> DensityOfStates:
        """The curve with its observables. If `folded`, each sample also stands for its mirror image."""
        if self.examples:
            chosen = samples.distinct(self.examples)
            chosen = (self._with_mirrors(chosen) if folded else chosen).distinct(self.examples)
            weights, energy = chosen.weights(curve.weights), curve.energy[chosen.level]
            curve = replace(curve, example_weights=weights, example_energy=energy)
        if not self.classifier:
            return curve
        top = len(curve.energy) - 1
        entries = np.minimum(samples.level, top - samples.level) if folded else samples.level
        samples = samples.thinned(entries, self.samples_for(work), generator(self.seed, "thinning"))
        samples = self._with_mirrors(samples) if folded else samples
        if curve.method == "exact":
            samples = self._independent(samples, curve, folded)
        # Unless the probes can tie, a mirror image gives the opposite answers, so half the levels tell all.
        reflects = folded and not (self.test and self.test.can_tie and not self.test.shape.hidden)
        samples = samples[2 * samples.level <= top] if reflects else samples
        found = self._measure(curve, samples[np.lexsort((samples.source, samples.level))])
        if reflects:
            lower = slice((top + 1) // 2)
            for name, (value, error) in found.items():
                is_share = name == "test_error" or self.classifier.shape.hidden > 0
                value[::-1][lower] = value[lower] if name == "overlap" else is_share - value[lower]
                error[::-1][lower] = error[lower]
        return replace(curve, **found)

    def _with_mirrors(self, samples: Samples) -> Samples:
        assert self.model.mirror is not None
        reversed_signs = np.packbits(self.model.mirror)
        top = len(self.model.energy) - 1
        return samples.joined(
            [replace(samples, bits=samples.bits ^ reversed_signs, level=top - samples.level)]
        )

    def _independent(self, samples: Samples, curve: DensityOfStates, folded: bool) -> Samples:
        """Each enumerated sample is a source. Of two mirror images in one level, a coin keeps one or the other."""
        samples = replace(samples, source=np.arange(len(samples)))
        top = len(curve.energy) - 1
        pairs = np.flatnonzero(folded & (2 * samples.level == top)).reshape(2, -1)
        if pairs.size == np.rint(np.exp(curve.ln_g[top // 2])):  # the whole level is there
            return samples
        dropped = np.choose(generator(self.seed, "mirrors").integers(2, size=pairs.shape[1]), pairs)
        return samples[np.delete(samples.source, dropped)]

    def _measure(self, curve: DensityOfStates, samples: Samples) -> dict[str, Any]:
        from isinglass.dos.level_means import Groups  # SciPy would slow the start of every enumeration

        levels = len(curve.energy)
        names = [
            "overlap",
            *["test_error"] * bool(self.test),
            *["teacher_overlap"] * (self.teacher is not None),
        ]
        found = {name: Estimate(np.full(levels, np.nan), np.full(levels, np.inf)) for name in names}
        width = curve.weights + (self._probes.shape.patterns if self._probes else 0)
        for block in blocks(levels, width * max(1, len(samples) // levels)):
            part = samples[slice(*np.searchsorted(samples.level, [block.start, block.stop]))]
            if len(part):
                groups = Groups(part, np.exp(curve.ln_g) if curve.method == "exact" else None)
                for name, (value, error) in self._measure_part(groups, part.weights(curve.weights)).items():
                    found[name].value[groups.levels] = value
                    found[name].error[groups.levels] = np.where(curve.resolved[groups.levels], error, np.inf)
        return found

    def _measure_part(self, groups: "Groups", weights: Signs) -> dict[str, Estimate]:
        assert self.classifier
        found, hidden, count = {}, self.classifier.shape.hidden, weights.shape[1]
        if self._probes:
            answers = self._probes.answers(weights)
        if self.test:
            found["test_error"] = groups.mean(_differing(answers, self.test.targets))
        if self._probes and hidden:  # units can be permuted and negated, so only the answers compare
            classes = (answers == rank for rank in range(self._probes.shape.classes))
            found["overlap"] = groups.pair_mean(classes, answers.shape[1])
        else:
            found["overlap"] = groups.pair_mean([weights], count)
        if self.teacher is not None and self._probes and hidden:
            taught = self._probes.patterns @ self.teacher >= 0
            found["teacher_overlap"] = groups.mean(1 - _differing(answers, taught))
        elif self.teacher is not None:
            found["teacher_overlap"] = groups.mean(
                weights @ self.teacher / np.sqrt(count * self.teacher @ self.teacher)
            )
        return found


def checked_observer(
    model: Model,
    seed: int,
    examples: int,
    training: tuple[Classifier, ArrayLike] | None = None,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    teacher: ArrayLike | None = None,
    overlap: bool = False,
) -> Observer | None:
    """From the arguments of a public call, where `training` is the problem and its labels. None if nothing is asked."""
    examples = whole_number("examples", examples, 0, MAX_EXAMPLES)
    if not (examples or overlap or test is not None or teacher is not None):
        return None
    check_observed(len(model.energy), model.weight_count, examples)
    if training is None:
        return Observer(model, examples, seed)
    classifier = training[0]
    return Observer(
        model,
        examples,
        seed,
        classifier,
        None if test is None else checked_test(test, *training),
        None if teacher is None else checked_teacher(teacher, classifier.shape),
    )


def _differing(answers: NDArray[np.uint8], targets: NDArray) -> Floats:
    return np.count_nonzero(answers != targets.astype(np.uint8), axis=1) / len(targets)
