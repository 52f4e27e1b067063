"""The samples at each temperature, and their check against the exact solution."""

from isinglass.study.ising import needs
from isinglass.study.ising.settings import IsingSettings
from isinglass.study.layout import Drawing, Layout
from isinglass.study.tasks import Task, once_per_name


class IsingPlan:
    def __init__(self, settings: IsingSettings, seed: int, layout: Layout) -> None:
        self.settings, self._seed, self._layout = settings, seed, layout
        validation = Drawing(
            "gauge.sampler:validation",
            table="ising/sampler_validation.csv",
            category="Ising samples",
            inputs=lambda: {"samples": list(map(self.samples, settings.betas))},
            data_mb=lambda: needs.spins_mb(settings),
        )
        self.targets = [layout.add_figure("sampler_validation", validation)]

    @once_per_name
    def samples(self, beta: str) -> Task:
        return self._layout.task(
            "sample_ising",
            f"ising/beta{beta}.h5",
            lambda: needs.sampling(self.settings),
            parameters={
                "seed": self._seed,
                **self.settings.model_dump(exclude={"betas"}),
                "beta": float(beta),
            },
        )
