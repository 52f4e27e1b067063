"""Every task of a study, and what its named targets ask for. Planning reads files, and never writes one."""

from pathlib import Path

from isinglass.study.config import Study
from isinglass.study.criticality.plan import CriticalityPlan
from isinglass.study.dos.plan import DosPlan
from isinglass.study.gauge.plan import GaugePlan
from isinglass.study.ising.plan import IsingPlan
from isinglass.study.layout import Layout


class Plan:
    def __init__(self, study: Study, workflow_root: Path) -> None:
        self.layout = Layout(Path(study.results_dir), Path(study.figures_dir), workflow_root, study.style)
        self.ising = IsingPlan(study.ising, study.seed, self.layout)
        self.gauge = GaugePlan(study.gauge, self.ising, study.seed, self.layout)
        self.dos = DosPlan(study.dos, study.seed, self.layout)
        self.criticality = study.criticality and CriticalityPlan(study.criticality, study.seed, self.layout)
        # Only a user's snapshots can tell their temperatures and sizes, so every plan reads them.
        self.own_mb = self.ising.imported().needs().mem_mb if study.ising.snapshots else 0
        self.targets = {
            "gauge": [*self.ising.targets, *self.gauge.targets],
            "dos": self.dos.targets,
            "extras": [
                *self.gauge.extras,
                *(self.criticality.extras if self.criticality else ()),
                *self.dos.extras,
            ],
        }
