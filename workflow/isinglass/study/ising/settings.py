"""The `ising:` part of the config."""

from typing import Any, Self

from pydantic import PrivateAttr, model_validator

from isinglass.ising.parameters import Chain, Classes
from isinglass.ising.results import IsingSamples
from isinglass.schema import Count, ExistingFile, Section, Text


class SnapshotFile(Section):
    """A user's samples: the arguments of `load_snapshots`."""

    file: ExistingFile
    spins: Text | None = None
    temperature: Text | None = None
    beta: Text | None = None

    def read(self, lattice: str) -> list[IsingSamples]:
        from isinglass.data.snapshots import load_snapshots  # its readers would slow down every other plan
        from isinglass.ising.snapshots import split_snapshots

        spins, betas = load_snapshots(self.file, self.spins, self.temperature, self.beta, lattice)
        return split_snapshots(spins, betas, lattice, self.file.name)


class IsingSettings(Chain, Classes):
    train_samples: Count
    test_samples: Count
    snapshots: SnapshotFile | None = None
    _trained_at: dict[float, int] = PrivateAttr(default_factory=dict)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.snapshots:
            self._settle(self.snapshots.read(self.lattice))
        else:
            self.check_length(self.train_samples, "train_samples")
            self.check_length(self.test_samples, "test_samples")
        return self

    def _settle(self, samples: list[IsingSamples]) -> None:
        """The keys that a user's file decides. Where its temperatures differ in samples, they hold the most."""
        self._trained_at.update({each.beta: len(each.train.spins) for each in samples})
        self.__dict__.update(
            size=samples[0].size,
            betas=list(self._trained_at),
            train_samples=max(self._trained_at.values()),
            test_samples=max(len(each.test.spins) for each in samples),
        )

    def training_samples(self, betas: list[float]) -> int:
        """At these temperatures together."""
        return sum(self._trained_at.get(beta, self.train_samples) for beta in betas)

    def plain(self) -> dict[str, Any]:
        """Without the keys that the samples did not come from."""
        unused = (
            {"thermalization", "interval", "train_samples", "test_samples"}
            if self.snapshots
            else {"snapshots"}
        )
        return self.model_dump(mode="json", exclude=unused)
