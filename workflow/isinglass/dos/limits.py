"""The size of a classification problem, and its limits, for the config and the library alike."""

from typing import NamedTuple

MAX_PATTERNS = 100_000
MAX_FEATURES = 100_000
MAX_ENTRIES = 250_000_000
MAX_HIDDEN = 10_000
MAX_CLASSES = 256
MAX_WEIGHTS = 10_000_000
MAX_FIELDS = 20_000_000
MAX_ENUMERATED_WEIGHTS = 40
FEWEST_WALKERS, MAX_WALKERS = 4, 256
MAX_THREADS = 4096
MAX_EXAMPLES = 1024
FEWEST_SAMPLES = 24  # of each level, behind its observables
MAX_SAMPLED_WEIGHTS = 2 * 10**9


class Shape(NamedTuple):
    patterns: int
    features: int
    hidden: int = 0
    classes: int = 2

    @property
    def outputs(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def weight_count(self) -> int:
        return self.hidden * (self.features + self.outputs) if self.hidden else self.features

    def check(self, most_weights: int = MAX_WEIGHTS) -> None:
        for what, count, limit in (
            ("patterns", self.patterns, MAX_PATTERNS),
            ("features", self.features, MAX_FEATURES),
            ("patterns × features", self.patterns * self.features, MAX_ENTRIES),
            ("classes", self.classes, MAX_CLASSES),
            ("weights", self.weight_count, most_weights),
            ("hidden units × patterns", self.hidden * self.patterns, MAX_FIELDS),
        ):
            if count > limit:
                raise ValueError(f"too many {what}: {count:,}, and the limit is {limit:,}")
        if self.classes > 2 and not self.hidden:
            raise ValueError(
                f"a perceptron (hidden=0) separates two classes, but the labels have {self.classes}; "
                "more classes need a hidden layer"
            )


def check_observed(levels: int, weights: int, examples: int) -> None:
    """Observables and examples keep whole configurations of every level."""
    if (count := levels * weights * max(examples, FEWEST_SAMPLES)) > MAX_SAMPLED_WEIGHTS:
        raise ValueError(
            f"too large for observables or examples: levels × weights × max(examples, {FEWEST_SAMPLES}) "
            f"is {count:,}, and the limit is {MAX_SAMPLED_WEIGHTS:,}"
        )
