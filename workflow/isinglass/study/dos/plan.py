"""The density-of-states study's tasks and figures."""

from functools import partial
from pathlib import Path
from typing import Any

from isinglass.dos.sweeps.expansion import families_of
from isinglass.dos.sweeps.pooled import Images, UserFile
from isinglass.papers.dos.catalogue import FIGURES, OWN_DATA, Sweeps
from isinglass.study.dos import needs
from isinglass.study.dos.settings import DosSettings
from isinglass.study.layout import BEYOND, Drawing, Layout
from isinglass.study.tasks import Files, Needs, Task, once_per_name


class DosPlan:
    def __init__(self, settings: DosSettings, seed: int, layout: Layout) -> None:
        self._settings, self._seed, self._layout = settings, seed, layout
        figures = settings.figures()
        self.families = families_of(
            spec for sweeps in figures.values() for sweep in sweeps.values() for spec in sweep
        )
        self.targets: list[Path] = []
        self.extras: list[Path] = []
        # For each table, the curves of each figure that its target builds.
        self._tabulated: dict[str, Sweeps] = {"curves": {}, "extra_curves": {}}
        for name, sweeps in figures.items():
            self._declare_figure(name, sweeps)
        self.scans = settings.capacity.scans() if settings.capacity else {}
        if self.scans:
            self._declare_capacity()
        for table, targets in (("curves", self.targets), ("extra_curves", self.extras)):
            if self._tabulated[table]:
                targets.append(layout.results / f"dos/{table}.csv")

    @once_per_name
    def images(self, name: str) -> Task:
        """Their hashes fix them, whichever folder or host they come from and whatever our code does."""
        return Task(
            rule="fetch_dos_images",
            name=f"dos/images/{name}.h5",
            files=Files((self._layout.results / f"dos/images/{name}.h5",)),
            code=(),
            needs=lambda: Needs(400, 15),
            parameters={"name": name, "full_set": self._settings.has_full_set(name)},
            hints=self._settings.image_source(name),
        )

    @once_per_name
    def family(self, name: str) -> Task:
        specs = self.families[name]
        first = specs[0]
        return self._layout.task(
            "compute_dos_curves",
            f"dos/curves/{name}.h5",
            partial(needs.curves, specs, self._settings),
            modules=(first.builder,),
            parameters={
                "recipes": [spec.plain() for spec in specs],
                "seed": self._seed,
                **self._settings.precision(),
            },
            inputs={"images": self.images(first.data)} if isinstance(first, Images) else {},
            sources={first.file.name: first.file} if isinstance(first, UserFile) else {},
            hints={"checkpoints": str(self._layout.results / "dos/checkpoints" / name)},
        )

    @once_per_name
    def engine_check(self) -> Task:
        validation = self._settings.validation
        assert validation is not None
        return self._layout.task(
            "check_dos_engine",
            "dos/engine_check.h5",
            partial(needs.engine_check, validation.schedules, self._settings),
            modules=(validation.schedules[0].builder,),
            parameters={
                "ising_size": validation.ising_size,
                "recipes": [spec.plain() for spec in validation.schedules],
                "seed": self._seed,
                **self._settings.precision(),
            },
            hints={"checkpoint": str(self._layout.results / "dos/checkpoints/ising_model.state")},
        )

    @once_per_name
    def capacity(self, name: str) -> Task:
        scan = self.scans[name]
        parameters = scan.plain() | {"seed": self._seed}
        return self._layout.task(
            "scan_capacity", f"dos/capacity/{name}.h5", partial(needs.capacity, scan), parameters=parameters
        )

    @once_per_name
    def table(self, name: str) -> Task:
        figures = self._tabulated[name]
        return self._layout.task(
            "tabulate_dos_curves",
            f"dos/{name}.csv",
            lambda: Needs(350 + self._stored_mb(figures), 5),
            parameters={"figures": _keys(figures)},
            inputs={"families": self._families_in(figures)},
        )

    def _declare_figure(self, name: str, sweeps: Sweeps) -> None:
        drawn = FIGURES.get(name, OWN_DATA)
        drawing = Drawing(
            f"dos.{drawn.function}",
            table=f"dos/plotted/{name}.csv",
            category="Density of states" if drawn.in_paper else BEYOND,
            inputs=partial(self._shown_in, name, sweeps),
            parameters={"sweeps": _keys(sweeps)},
            data_mb=partial(self._stored_mb, sweeps),
            caption=drawn.caption,
        )
        figure = self._layout.add_figure(f"dos_{name}", drawing)
        specs = [spec for sweep in sweeps.values() for spec in sweep]
        # With downloads off, images beyond the bundled digits are there only if a folder holds them.
        full_sets = {spec.data for spec in specs if isinstance(spec, Images) and not spec.is_bundled}
        if all(map(self._settings.has_full_set, full_sets)):
            (self.targets if drawn.in_paper else self.extras).append(figure)
            self._tabulated["curves" if drawn.in_paper else "extra_curves"][name] = specs

    def _declare_capacity(self) -> None:
        drawing = Drawing(
            f"dos.{FIGURES['capacity'].function}",
            table="dos/plotted/capacity.csv",
            category=BEYOND,
            inputs=lambda: {"scans": {name: self.capacity(name) for name in self.scans}},
        )
        self.extras.append(self._layout.add_figure("dos_capacity", drawing))

    def _shown_in(self, name: str, sweeps: Sweeps) -> dict[str, Any]:
        check = {"check": self.engine_check()} if name == "validation" else {}
        return {"families": self._families_in(sweeps), **check}

    def _families_in(self, sweeps: Sweeps) -> dict[str, Task]:
        return {spec.family: self.family(spec.family) for sweep in sweeps.values() for spec in sweep}

    def _stored_mb(self, sweeps: Sweeps) -> float:
        return 1.2 * sum(needs.stored_mb(self.families[name]) for name in self._families_in(sweeps))


def _keys(sweeps: Sweeps) -> dict[str, list[list[str]]]:
    return {name: [list(spec.key) for spec in sweep] for name, sweep in sweeps.items()}
