# Densities of states: data sets, families of curves, and their tables.

import re

DOS = RESULTS / "dos"
images, families = map(jobs_of, (plan.dos.images, plan.dos.family))
engine_check, curve_tables = map(jobs_of, (plan.dos.engine_check, plan.dos.table))
capacity_scans = jobs_of(plan.dos.capacity)


rule fetch_dos_images:
    """MNIST or Fashion-MNIST. Compute nodes often have no network."""
    input:
        images.inputs,
    output:
        DOS / "images/{images}.h5",
    log:
        LOGS / "fetch_dos_images/{images}.log",
    wildcard_constraints:
        images="mnist|fashion_mnist",
    localrule: True
    conda:
        "../../envs/sampling.yaml"
    threads: 1
    resources:
        mem_mb=images.mem_mb,
        runtime=images.runtime,
    params:
        order=images.order,
    script:
        "../scripts/fetch_dos_images.py"


rule compute_dos_curves:
    """A family of densities of states, on images, a user's file or synthetic patterns."""
    input:
        families.inputs,
    output:
        DOS / "curves/{family}.h5",
    log:
        LOGS / "compute_dos_curves/{family}.log",
    wildcard_constraints:
        family="|".join(map(re.escape, plan.dos.families)) or "(?!)",
    conda:
        "../../envs/sampling.yaml"
    threads: families.threads
    resources:
        mem_mb=families.mem_mb,
        runtime=families.runtime,
    params:
        order=families.order,
    script:
        "../scripts/compute_dos_curves.py"


if study.dos.validation:

    rule check_dos_engine:
        """The Ising model against its exact density of states, and both schedules' error against moves."""
        input:
            engine_check.inputs,
        output:
            DOS / "engine_check.h5",
        log:
            LOGS / "check_dos_engine.log",
        conda:
            "../../envs/sampling.yaml"
        threads: 1
        resources:
            mem_mb=engine_check.mem_mb,
            runtime=engine_check.runtime,
        params:
            order=engine_check.order,
        script:
            "../scripts/check_dos_engine.py"


rule scan_capacity:
    """The perceptrons that make no error, for one kind of labels and one size, over many loads and draws."""
    input:
        capacity_scans.inputs,
    output:
        DOS / "capacity/{scan}.h5",
    log:
        LOGS / "scan_capacity/{scan}.log",
    wildcard_constraints:
        scan="|".join(plan.dos.scans) or "(?!)",
    conda:
        "../../envs/sampling.yaml"
    threads: 1
    resources:
        mem_mb=capacity_scans.mem_mb,
        runtime=capacity_scans.runtime,
    params:
        order=capacity_scans.order,
    script:
        "../scripts/scan_capacity.py"


rule tabulate_dos_curves:
    """Every curve's peak, lowest energy, error and convergence."""
    input:
        curve_tables.inputs,
    output:
        report(
            DOS / "{table}.csv",
            caption="../report/dos_curves.rst",
            category="Density of states",
            labels={"table": "{table}"},
        ),
        DOS / "{table}.identity.json",
    log:
        LOGS / "tabulate_dos_curves/{table}.log",
    wildcard_constraints:
        table="curves|extra_curves",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=curve_tables.mem_mb,
        runtime=curve_tables.runtime,
    params:
        order=curve_tables.order,
    script:
        "../scripts/tabulate_dos_curves.py"
