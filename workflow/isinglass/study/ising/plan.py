"""The samples at each temperature, from our sampler or a user's file, and the figure that shows them."""

from dataclasses import replace

from isinglass.study.ising import needs
from isinglass.study.ising.settings import IsingSettings
from isinglass.study.layout import Drawing, Layout
from isinglass.study.tasks import ConfigError, Files, Task, once_per_name


def _file_at(beta: float | str) -> str:
    return f"ising/beta{beta}.h5"


class IsingPlan:
    def __init__(self, settings: IsingSettings, seed: int, layout: Layout) -> None:
        self.settings, self._seed, self._layout = settings, seed, layout
        self.has_exact_solution = settings.lattice == "square" and not settings.snapshots
        figures = {
            name: layout.add_figure(
                name,
                Drawing(
                    f"gauge.sampler:{function}",
                    f"ising/{name}.csv",
                    "Ising samples",
                    inputs,
                    data_mb=lambda: needs.spins_mb(settings),
                ),
            )
            for name, function, inputs in (
                ("sampler_validation", "validation", self._samples_with_exact_solution),
                ("samples", "overview", self._all_samples),
            )
        }
        self.targets = [figures["sampler_validation" if self.has_exact_solution else "samples"]]

    @once_per_name
    def samples(self, beta: str) -> Task:
        settings, name = self.settings, _file_at(beta)
        if settings.snapshots:
            whole = self.imported()
            return replace(whole, name=name, files=Files((self._layout.results / name,)), whole=whole)
        parameters = {"seed": self._seed, **settings.plain(), "beta": float(beta)}
        del parameters["betas"]
        return self._layout.task(
            "sample_ising", name, lambda: needs.sampling(settings), parameters=parameters
        )

    @once_per_name
    def imported(self) -> Task:
        """One job writes every temperature's file, since each would have to read all of the user's."""
        settings, names = self.settings, list(map(_file_at, self.settings.betas))
        assert settings.snapshots
        first = self._layout.task(
            "import_snapshots",
            names[0],
            lambda: needs.importing(settings),
            parameters=settings.plain(),
            sources={settings.snapshots.file.name: settings.snapshots.file},
        )
        return replace(first, files=Files(tuple(self._layout.results / name for name in names)))

    def _all_samples(self) -> dict[str, list[Task]]:
        return {"samples": list(map(self.samples, self.settings.betas))}

    def _samples_with_exact_solution(self) -> dict[str, list[Task]]:
        if not self.has_exact_solution:
            key = "snapshots" if self.settings.snapshots else "lattice"
            raise ConfigError(
                f"ising.{key}: sampler_validation needs the exact solution, which only our own samples of the "
                "square lattice have; the figure `samples` shows any"
            )
        return self._all_samples()
