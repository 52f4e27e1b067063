"""The critical point's tasks. Each size has its own, in criticality/LSIZE, and knows of no other."""

from functools import partial
from pathlib import Path

from isinglass.criticality.parameters import Scaling
from isinglass.ising.lattice import Lattice
from isinglass.study.criticality import needs
from isinglass.study.layout import BEYOND, Drawing, Layout
from isinglass.study.tasks import Needs, Task, once_per_name


class CriticalityPlan:
    def __init__(self, settings: Scaling, seed: int, layout: Layout) -> None:
        self._settings, self._scan, self._seed, self._layout = settings, settings.scan, seed, layout
        drawing = Drawing(
            "criticality.figure:finite_size_scaling",
            "criticality/plotted.csv",
            BEYOND,
            lambda: {"point": self.point()},
        )
        self.extras: list[Path] = [
            layout.add_figure("criticality", drawing),
            layout.results / "criticality/summary.csv",
        ]

    @once_per_name
    def samples(self, size: str) -> Task:
        return self._layout.task(
            "sample_scan",
            f"criticality/L{size}/samples.h5",
            partial(needs.sampling, self._scan, self._sites(size)),
            parameters={
                "seed": self._seed,
                "size": int(size),
                "scan": self._scan.model_dump(mode="json", exclude={"trials"}),
            },
        )

    @once_per_name
    def outputs(self, size: str) -> Task:
        return self._layout.task(
            "judge_scan",
            f"criticality/L{size}/outputs.h5",
            partial(needs.judging, self._scan, self._sites(size)),
            parameters={"seed": self._seed, "trials": self._scan.trials},
            inputs={"samples": self.samples(size)},
        )

    @once_per_name
    def point(self) -> Task:
        sizes = self._settings.all_sizes
        return self._layout.task(
            "fit_critical_point",
            "criticality/point.h5",
            lambda: Needs(400 + (len(sizes) + 3) * needs.outputs_mb(self._scan), 5),
            parameters={"seed": self._seed, **self._settings.plain(), "sizes": sizes},
            inputs={"scans": list(map(self.outputs, sizes))},
        )

    @once_per_name
    def summary(self) -> Task:
        return self._layout.task(
            "summarize_criticality",
            "criticality/summary.csv",
            lambda: Needs(300, 3),
            inputs={"point": self.point()},
        )

    def _sites(self, size: str) -> int:
        return Lattice(self._scan.lattice, int(size)).sites
