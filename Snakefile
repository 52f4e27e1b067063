# Isinglass: the randomized-gauge test and the density of states of binary networks.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# In a checkout, the library beside this file wins over an installed one.
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))


configfile: Path(workflow.basedir, "config.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/ising.smk"
include: "workflow/rules/gauge.smk"
include: "workflow/rules/dos.smk"
include: "workflow/rules/figures.smk"


if study.criticality:

    include: "workflow/rules/criticality.smk"


rule all:
    """Both papers, and the experiments beyond them."""
    default_target: True
    input:
        *plan.targets.values(),


rule gauge:
    """Morishita & Todo: every figure and the table of results."""
    input:
        plan.targets["gauge"],


rule dos:
    """Mele et al.: every figure and the table of curves."""
    input:
        plan.targets["dos"],


rule extras:
    """Beyond the papers: your own networks and data, controls, the critical point, and the link between the studies."""
    input:
        plan.targets["extras"],
