"""The gauge study's tasks and figures. An experiment's files lie in gauge/NETWORK/EXPERIMENT."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from isinglass.gauge.experiments import FERROMAGNET, ONE_GAUGE, Experiment, harder_experiments
from isinglass.gauge.recipe import Recipe
from isinglass.papers.gauge.catalogue import (
    NETWORK_FIGURES,
    PAPER_ARCHITECTURES,
    SNAPSHOT_FIGURE,
    NetworkFigure,
)
from isinglass.papers.gauge.published import follows_paper
from isinglass.store.code import users_code
from isinglass.study.gauge import needs
from isinglass.study.gauge.settings import GaugeSettings, recipe_for
from isinglass.study.ising.needs import spins_mb
from isinglass.study.ising.plan import IsingPlan
from isinglass.study.layout import BEYOND, Drawing, Layout
from isinglass.study.tasks import ConfigError, Needs, Task, once_per_name

_PAPER = "Randomized-gauge test"  # a category of the report


class GaugePlan:
    def __init__(self, settings: GaugeSettings, ising: IsingPlan, seed: int, layout: Layout) -> None:
        self._settings, self._ising, self._seed, self._layout = settings, ising.settings, seed, layout
        self._samples_at, self._networks = ising.samples, settings.networks
        self._suited = [name for name in settings.networks if not self._why_unsuited(name)]
        self._paper_networks = [name for name in PAPER_ARCHITECTURES if name in self._suited]
        self._experiments = {"ferro": FERROMAGNET, "gauge": ONE_GAUGE, "several": Experiment(settings.gauges)}
        self.targets = self._declare_paper_figures()
        if self._paper_networks:
            self.targets.append(layout.results / "gauge/summary.csv")
        self.extras = self._declare_extras()

    @once_per_name
    def block(self, network: str, experiment: str, block: str) -> Task:
        return self._layout.task(
            "train_block",
            f"gauge/{network}/{experiment}/block{block}.h5",
            partial(self._training_needs, network, experiment),
            parameters={**self._parameters(network, experiment), "block": int(block)},
            inputs={"samples": self._samples(experiment)},
            **self._users_files(network),
        )

    @once_per_name
    def scores(self, network: str, experiment: str, trials: str) -> Task:
        return self._layout.task(
            "score_trials",
            f"gauge/{network}/{experiment}/scores{trials}.h5",
            lambda: needs.scoring(self._recipe(network, experiment), self._ising, int(trials)),
            parameters={**self._parameters(network, experiment), "trials": int(trials)},
            inputs={"blocks": self._blocks(network, experiment, trials)},
        )

    @once_per_name
    def probes(self, network: str, trials: str) -> Task:
        return self._layout.task(
            "probe_trials",
            f"gauge/{network}/{ONE_GAUGE}/probes{trials}.h5",
            lambda: needs.probing(self._recipe(network), self._ising, int(trials)),
            parameters={**self._parameters(network, ONE_GAUGE), "trials": int(trials)},
            inputs={"blocks": self._blocks(network, ONE_GAUGE, trials), "samples": self._samples(ONE_GAUGE)},
            **self._users_files(network),
        )

    @once_per_name
    def retries(self, network: str, experiment: str, trials: str) -> Task:
        return self._layout.task(
            "retry_failures",
            f"gauge/{network}/{experiment}/retries{trials}.h5",
            partial(self._training_needs, network, experiment),
            parameters=self._parameters(network, experiment),
            inputs={"scores": self.scores(network, experiment, trials), "samples": self._samples(experiment)},
        )

    @once_per_name
    def layers(self, network: str) -> Task:
        recipe, ising = self._recipe(network).plain(), self._ising
        return self._layout.task(
            "describe_network",
            f"gauge/{network}/layers.h5",
            lambda: needs.describing(ising),
            parameters={
                "recipe": recipe,
                "lattice": ising.lattice,
                "size": ising.size,
                "classes": len(ising.betas),
            },
            **self._users_files(network),
        )

    @once_per_name
    def controls(self, experiment: str) -> Task:
        trials = self._settings.limits.control_trials
        return self._layout.task(
            "score_controls",
            f"gauge/controls-{experiment}.csv",
            lambda: needs.controls(self._ising, trials),
            parameters={"seed": self._seed, "gauges": Experiment.named(experiment).gauges, "trials": trials},
            inputs={"samples": self._samples(experiment)},
        )

    @once_per_name
    def summary(self) -> Task:
        if not self._paper_networks:
            raise ConfigError("gauge.networks: the summary is of fnn and cnn, and neither is trained")
        return self._layout.task(
            "summarize_gauge",
            "gauge/summary.csv",
            lambda: Needs(400, 3),
            parameters={"published": {name: self._follows_paper(name) for name in self._paper_networks}},
            inputs={
                "networks": {
                    name: self._all_scores(name, *self._experiments) for name in self._paper_networks
                }
            },
        )

    def _why_unsuited(self, network: str) -> str | None:
        return self._networks[network].unsuited_to(self._ising.geometry.dimensions)

    def _recipe(self, network: str, name: str | Experiment = FERROMAGNET) -> Recipe:
        if reason := self._why_unsuited(network):
            raise ConfigError(f"gauge.networks.{network}: {reason}")
        experiment, settings = Experiment.named(str(name)), self._settings
        in_paper = experiment in self._experiments.values()
        trials = settings.trials_of(network) if in_paper else settings.limits.trials
        betas = experiment.betas_among(self._ising.betas)
        return recipe_for(self._networks[network], self._ising, betas, trials)

    def _follows_paper(self, network: str) -> bool:
        return follows_paper(self._ising.plain(), self._recipe(network))

    def _blocks(self, network: str, experiment: str | Experiment, trials: str) -> list[Task]:
        count = self._recipe(network, experiment).blocks(int(trials))
        return [self.block(network, experiment, block) for block in range(count)]

    def _training_needs(self, network: str, name: str) -> Needs:
        return needs.training(self._recipe(network, name), self._ising, Experiment.named(name).gauges)

    @once_per_name
    def _parameters(self, network: str, name: str) -> dict[str, Any]:
        experiment = Experiment.named(name)
        return {
            "seed": self._seed,
            "ising": {**self._ising.plain(), "betas": experiment.betas_among(self._ising.betas)},
            "recipe": self._recipe(network, experiment).plain(),
            "gauges": experiment.gauges,
        }

    @once_per_name
    def _samples(self, name: str) -> list[Task]:
        """Only training has these needs, so a config that just samples is not refused for them."""
        experiment = Experiment.named(name)
        if len(betas := experiment.betas_among(self._ising.betas)) < 2:
            raise ConfigError("ising.betas: a network needs two or more temperatures to tell apart")
        for key in ("train_samples", "test_samples"):
            if getattr(self._ising, key) < experiment.gauges:
                raise ConfigError(
                    f"ising.{key}: each of {experiment.gauges} gauges needs a sample of every temperature"
                )
        return list(map(self._samples_at, betas))

    @once_per_name
    def _users_files(self, network: str) -> dict[str, Any]:
        """A user's file lies beside the study's config or, like the shipped example, beside the Snakefile."""
        if (source := self._networks[network].source) is None:
            return {}
        for path in (source.expanduser(), self._layout.workflow_root / source):
            if path.is_file():
                # A job that found this out would already have removed the trials that it was to replace.
                function = self._networks[network].function
                if not re.search(rb"\b%b\b|import \*" % function.encode(), path.read_bytes()):
                    raise ConfigError(
                        f"gauge.networks.{network}.architecture: {source} defines no function named {function}"
                    )
                return {"sources": users_code(path), "hints": {"file": str(path)}}
        raise ConfigError(f"gauge.networks.{network}.architecture: there is no file {source}")

    def _all_scores(self, network: str, *roles: str) -> dict[str, Task]:
        trials = self._settings.trials_of(network)
        return {role: self.scores(network, self._experiments[role], trials) for role in roles}

    def _add_figure(self, name: str, function: str, category: str = _PAPER, **parts: Any) -> Path:
        return self._layout.add_figure(
            name, Drawing(f"gauge.{function}", f"gauge/{name}.csv", category, **parts)
        )

    def _blocks_mb(self, *networks: str) -> float:
        return 3 * max(needs.block_mb(self._recipe(name), self._ising) for name in networks)

    def _declare_paper_figures(self) -> list[Path]:
        # The coldest and the hottest temperature reach as far to either side of the transition as the samples do.
        extremes = sorted({self._ising.betas[0], self._ising.betas[-1]}, reverse=True)
        figures = [
            self._add_figure(
                *SNAPSHOT_FIGURE,
                inputs=lambda: {"samples": list(map(self._samples_at, extremes))},
                parameters={"seed": self._seed},
                data_mb=partial(spins_mb, self._ising),
            )
        ]
        for name, figure in NETWORK_FIGURES.items():
            if figure.network in self._networks:
                inputs, data_mb = partial(self._shown_in, figure), partial(self._blocks_mb, figure.network)
                suited = figure.network in self._suited
                quoting = {}
                if suited and figure.shows == "scores":
                    quoting["published"] = self._follows_paper(figure.network)
                path = self._add_figure(
                    name, figure.function, inputs=inputs, parameters=quoting, data_mb=data_mb
                )
                figures += [path] * suited  # otherwise it is refused, with the reason, when asked for
        if self._paper_networks:
            data_mb = partial(self._blocks_mb, *self._paper_networks)
            figures.append(
                self._add_figure(
                    "gauge_failures", "failures:failures", inputs=self._failures, data_mb=data_mb
                )
            )
        return figures

    def _declare_extras(self) -> list[Path]:
        figures = []
        if self._paper_networks:
            figures.append(self._add_figure("gauge_limits", "limits:limits", BEYOND, inputs=self._limits))
        if self._suited:
            figures.append(self._add_figure("gauge_test", "gauge_test:verdicts", BEYOND, inputs=self._tests))
        return figures

    def _shown_in(self, figure: NetworkFigure) -> dict[str, Task]:
        match figure.shows:
            case "layers":
                return {"layers": self.layers(figure.network)}
            case "block":
                return {"block": self.block(figure.network, self._experiments[figure.experiment], 0)}
            case "scores":
                return {"scores": self._all_scores(figure.network, figure.experiment)[figure.experiment]}

    def _failures(self) -> dict[str, Any]:
        def results(name: str) -> dict[str, Task]:
            retries = self.retries(name, ONE_GAUGE, self._settings.trials_of(name))
            return {**self._all_scores(name, "gauge", "several"), "retries": retries}

        return {"networks": {name: results(name) for name in self._paper_networks}}

    def _limits(self) -> dict[str, Any]:
        limits = self._settings.limits
        experiments = harder_experiments(self._ising.betas, limits.beta_cuts, limits.gauges)
        return {
            "networks": {
                name: [self.scores(name, experiment, limits.trials) for experiment in experiments]
                for name in self._paper_networks
            },
            "controls": list(map(self.controls, experiments)),
        }

    def _tests(self) -> dict[str, Any]:
        return {
            "networks": {
                name: {
                    **self._all_scores(name, "ferro", "gauge"),
                    "probes": self.probes(name, self._settings.trials_of(name)),
                    "layers": self.layers(name),
                }
                for name in self._suited
            }
        }
