"""A curve as the config describes it: which patterns, which network, and how precisely.

Nothing here loads data. Each kind names the module whose `build` makes its patterns.
"""

import hashlib
import json
import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from isinglass.data.labelled import class_counts
from isinglass.dos.limits import (
    MAX_CLASSES,
    MAX_ENUMERATED_WEIGHTS,
    MAX_EXAMPLES,
    MAX_FEATURES,
    MAX_HIDDEN,
    MAX_PATTERNS,
    MAX_WEIGHTS,
    Shape,
    check_observed,
)
from isinglass.schema import Count, Integer, Real, Section

Natural = Annotated[Integer, Field(ge=0)]
Tolerance = Annotated[Real, Field(gt=0)]
Moves = Annotated[Integer, Field(ge=10_000, le=10**14)]
Features = Annotated[Count, Field(le=MAX_FEATURES)]
Separation = Annotated[Real, Field(ge=0, le=1e6)]

# Keys that say how the patterns are treated, and not what they are.
_METHOD = {"hidden", "schedule", "tolerance", "max_moves", "test_patterns", "examples", "overlap"}


class CurveSpec(Section):
    """What all kinds of curve share. `tolerance` and `max_moves` default to those of the whole study."""

    builder: ClassVar[str]
    # Keys whose single value is a list, and keys that locate or read a source without changing its meaning.
    list_keys: ClassVar[set[str]] = set()
    source_keys: ClassVar[set[str]] = set()

    data: str
    patterns: Annotated[Integer, Field(ge=2, le=MAX_PATTERNS)] | None = None
    alpha: Annotated[Real, Field(gt=0)] | None = None
    hidden: Annotated[Natural, Field(le=MAX_HIDDEN)] = 0
    draw: Natural = 0
    schedule: Literal["multicanonical", "classic", "exact"] = "multicanonical"
    tolerance: Tolerance | None = None
    max_moves: Moves | None = None
    test_patterns: Annotated[Natural, Field(le=MAX_PATTERNS)] = 0
    examples: Annotated[Natural, Field(le=MAX_EXAMPLES)] = 0
    overlap: bool = False

    @property
    def is_observed(self) -> bool:
        return bool(self.test_patterns or self.examples or self.overlap)

    @property
    def input_size(self) -> int:
        """N, or 0 where only the user's file can tell."""
        raise NotImplementedError

    @property
    def class_count(self) -> int:
        return 2

    @property
    def shape(self) -> Shape:
        """With 0 for what only the user's file can tell."""
        return Shape(self.patterns or 0, self.input_size, self.hidden, self.class_count)

    @property
    def family(self) -> str:
        """Curves of one family share a job and a file. It follows from the curve, not from a figure."""
        return "_".join(
            [self.data, *self._family_parts(), *([f"hidden{self.hidden}"] if self.hidden else [])]
        )

    @property
    def key(self) -> tuple[str, str]:
        return self.family, self.name

    @property
    def name(self) -> str:
        """Unique within the family, such as "patterns=78,ones=39"."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude={"data", *self.source_keys})
        return ",".join(f"{key}={_spelled(value)}" for key, value in values.items()) or "all"

    def identity(self, *without: str) -> dict[str, Any]:
        """What names the patterns' random streams. Curves that differ only `without` share their noise."""
        return self.model_dump(
            mode="json", exclude_defaults=True, exclude={*_METHOD, *self.source_keys, *without}
        )

    def _family_parts(self) -> list[str]:
        return [f"N{self.input_size}"]

    def _set(self, **values: Any) -> None:
        """Settle equivalent spellings during validation, so that equal curves compare equal."""
        self.__dict__.update(values)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.input_size and (self.patterns is None) == (self.alpha is None):
            raise ValueError("give either patterns (P) or alpha (P/N), and set the other to null")
        if self.alpha is not None:
            patterns = round(self.alpha * self.input_size)
            if not 2 <= patterns <= MAX_PATTERNS:
                raise ValueError(
                    f"alpha gives {patterns} patterns, outside 2 to {MAX_PATTERNS}; give patterns"
                )
            self._set(patterns=patterns, alpha=None)
        self.shape.check(MAX_ENUMERATED_WEIGHTS if self.schedule == "exact" else MAX_WEIGHTS)
        self.shape._replace(patterns=self.test_patterns).check()
        if self.is_observed:
            check_observed(self.shape.patterns + 1, self.shape.weight_count, self.examples)
        return self


def _spelled(value: Any) -> str:
    """Safe as part of a name in HDF5 and on disk."""
    text = "+".join(map(str, value)) if isinstance(value, list) else str(value).lower()
    return text if re.fullmatch(r"[\w.+-]{1,40}", text, re.ASCII) else short_digest(value)


def short_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


class Teacher(CurveSpec):
    """±1 inputs, labelled by a random ±1 perceptron."""

    builder = "isinglass.dos.patterns.synthetic"
    features: Features

    @property
    def input_size(self) -> int:
        return self.features


class Counted(CurveSpec):
    """Patterns in chosen numbers: `ones` of the second of two classes, or else equal shares."""

    ones: Count | None = None

    def counts(self, classes: int) -> list[int]:
        assert self.patterns is not None
        return class_counts(self.patterns, classes, self.ones)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.patterns is None:
            if self.ones is not None:
                raise ValueError("ones needs patterns")
            return self
        counts = self.counts(self.class_count)
        if min(counts) < 1:
            raise ValueError(
                f"patterns={self.patterns} with ones={self.ones} leaves a class without a pattern"
            )
        if self.class_count == 2 and self.input_size:
            self._set(ones=counts[1])
        return self


class RandomLabels(Counted):
    """±1 inputs that have nothing to do with their labels."""

    builder = "isinglass.dos.patterns.synthetic"
    features: Features
    classes: Annotated[Integer, Field(ge=2, le=MAX_CLASSES)] = 2

    @property
    def input_size(self) -> int:
        return self.features

    @property
    def class_count(self) -> int:
        return self.classes


class Gaussians(Counted):
    """Unit noise around two means of norm separation × √N, `angle` degrees apart; `flipped` wrong labels."""

    builder = "isinglass.dos.patterns.synthetic"
    features: Annotated[Features, Field(ge=2)]
    separation: Separation
    angle: Annotated[Real, Field(ge=0, le=180)] = 180.0
    flipped: Natural = 0

    @property
    def input_size(self) -> int:
        return self.features

    def _family_parts(self) -> list[str]:
        return [f"N{self.features}", f"angle{self.angle:g}", *(["flipped"] if self.flipped else [])]

    @model_validator(mode="after")
    def _check_flips(self) -> Self:
        if self.flipped >= (self.patterns or 0):
            raise ValueError(f"flipped must be less than the {self.patterns} patterns")
        return self


def _odd(size: int) -> int:
    if size % 2 == 0:
        raise ValueError("must be odd, so that the magnetisation cannot vanish")
    return size


class IsingPatterns(CurveSpec):
    """Ising configurations, labelled by the sign of their generalised magnetisation."""

    builder = "isinglass.dos.patterns.ising"
    size: Annotated[Integer, Field(ge=3, le=141), AfterValidator(_odd)]
    beta: Annotated[Real, Field(ge=0, le=10)]
    gauge: bool = False

    @property
    def input_size(self) -> int:
        return self.size**2
