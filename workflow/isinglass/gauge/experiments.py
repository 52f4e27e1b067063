"""The experiments that a network is put through."""

from collections.abc import Sequence
from typing import NamedTuple, Self


class Experiment(NamedTuple):
    """Training under this many gauges, 0 being the ferromagnet, on the temperatures up to `largest_beta`."""

    gauges: int
    largest_beta: float | None = None

    def __str__(self) -> str:
        return f"gauges{self.gauges}" + ("" if self.largest_beta is None else f"_upto{self.largest_beta}")

    @classmethod
    def named(cls, name: str) -> Self:
        gauges, _, largest = name.removeprefix("gauges").partition("_upto")
        return cls(int(gauges), float(largest) if largest else None)

    def betas_among(self, betas: Sequence[float]) -> list[float]:
        return [beta for beta in betas if self.largest_beta is None or beta <= self.largest_beta]


FERROMAGNET, ONE_GAUGE = Experiment(0), Experiment(1)


def harder_experiments(betas: Sequence[float], cuts: int, gauges: Sequence[int]) -> list[Experiment]:
    """Two sweeps that meet at one gauge and all temperatures: fewer cold samples, and more gauges."""
    warmer = [Experiment(1, beta) for beta in betas[1:][-cuts:-1]]
    return list(dict.fromkeys([*warmer, ONE_GAUGE, *map(Experiment, gauges)]))
