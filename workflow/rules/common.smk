# The validated config, and the plan that all rules take their inputs, resources and orders from.

import shlex
from functools import partial

from pydantic import ValidationError
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from isinglass.schema import explain
from isinglass.store.code import PACKAGE
from isinglass.study.config import Study, with_nulls
from isinglass.study.plan import Plan
from isinglass.study.scheduling import Jobs, Scheduler, refuse
from isinglass.study.slurm import notice_forgotten_jobs

# Snakemake puts an overlay's keys first, which would reorder a figure's panels.
settings = load_configfile(Path(workflow.basedir, "config.yaml"))
update_config(settings, config)
update_config(settings, with_nulls(workflow.config_settings.config))
try:
    study = Study.model_validate(settings)
except ValidationError as error:
    refuse(*explain(error))

plan = Plan(study, Path(workflow.basedir))
jobs_of = partial(Jobs, Scheduler(workflow, plan.own_mb))
RESULTS, FIGURES = plan.layout.results, plan.layout.figures
LOGS = RESULTS / "logs"

# A conda environment holds the dependencies but not the library, and Snakemake clears PYTHONPATH for it.
if PACKAGE.parent == Path(workflow.basedir, "workflow"):
    library = shlex.quote(str(PACKAGE.parent))
    shell.prefix("set -euo pipefail; export PYTHONPATH={library}${{PYTHONPATH:+:$PYTHONPATH}}; ")

# Snakemake pastes the interpreter's path into its jobs' shell commands as it is, spaces and all.
if Path(sys.executable).exists():  # else it is quoted already
    sys.executable = shlex.quote(sys.executable)

notice_forgotten_jobs()
