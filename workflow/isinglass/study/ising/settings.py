"""The `ising:` part of the config."""

from typing import Self

from pydantic import model_validator

from isinglass.ising.parameters import Chain, Classes
from isinglass.schema import Count


class IsingSettings(Chain, Classes):
    train_samples: Count
    test_samples: Count

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        self.check_length(self.train_samples, "train_samples")
        self.check_length(self.test_samples, "test_samples")
        return self
