"""The `ising:` part of the config."""

from typing import Any, Self

from pydantic import model_validator

from isinglass.ising.parameters import Chain, Classes
from isinglass.schema import Count, ExistingFile, Section, Text


class SnapshotFile(Section):
    """A user's samples: the arguments of `load_snapshots`."""

    file: ExistingFile
    spins: Text | None = None
    temperature: Text | None = None
    beta: Text | None = None

    def read(self, lattice: str) -> dict[str, Any]:
        """The keys of `ising:` that the file settles. Where the temperatures differ in samples, the most."""
        from isinglass.data.snapshots import load_snapshots  # its readers would slow down every other plan
        from isinglass.ising.snapshots import split_snapshots

        spins, betas = load_snapshots(self.file, self.spins, self.temperature, self.beta, lattice)
        samples = split_snapshots(spins, betas, lattice, self.file.name)
        return {
            "size": samples[0].size,
            "betas": [each.beta for each in samples],
            "train_samples": max(len(each.train.spins) for each in samples),
            "test_samples": max(len(each.test.spins) for each in samples),
        }


class IsingSettings(Chain, Classes):
    train_samples: Count
    test_samples: Count
    snapshots: SnapshotFile | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.snapshots:
            self.__dict__.update(self.snapshots.read(self.lattice))
        else:
            self.check_length(self.train_samples, "train_samples")
            self.check_length(self.test_samples, "test_samples")
        return self

    def plain(self) -> dict[str, Any]:
        """Without the keys that the samples did not come from."""
        unused = (
            {"thermalization", "interval", "train_samples", "test_samples"}
            if self.snapshots
            else {"snapshots"}
        )
        return self.model_dump(mode="json", exclude=unused)
