# Mele et al.: data sets, families of curves, and the figures and tables that show them.

import re

from isinglass.dos.settings import PAPER_FIGURES


include: "dos_files.smk"


rule fetch_dos_images:
    """MNIST or Fashion-MNIST, fixed by its hashes and not by our code. Compute nodes often have no network."""
    input:
        local_images,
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
        mem_mb=400,
        runtime=15,
    params:
        source=lambda wildcards: dos.image_source(wildcards.images),
    script:
        "../scripts/fetch_dos_images.py"


rule compute_dos_curves:
    """A family of densities of states, stored with their patterns."""
    input:
        source_of_family,
    output:
        DOS / "curves/{family}.h5",
    log:
        LOGS / "compute_dos_curves/{family}.log",
    wildcard_constraints:
        family="|".join(map(re.escape, FAMILIES)) or "(?!)",
    conda:
        "../../envs/sampling.yaml"
    threads: lambda wildcards: FAMILIES[wildcards.family].threads
    resources:
        mem_mb=more_on_retry(lambda wildcards: FAMILIES[wildcards.family].mem_mb),
        runtime=more_on_retry(lambda wildcards: FAMILIES[wildcards.family].minutes),
    params:
        curves=lambda wildcards: {
            "recipes": [recipe.plain() for recipe in FAMILIES[wildcards.family].recipes],
            "seed": study.seed,
            **dos.precision(),
        },
        checkpoints=lambda wildcards: str(DOS / "checkpoints" / wildcards.family),
        code=code_of("compute_dos_curves.py"),
        data_code=lambda wildcards: fingerprint(FAMILIES[wildcards.family].recipes[0].builder),
    script:
        "../scripts/compute_dos_curves.py"


if dos.validation:

    rule check_dos_engine:
        """The Ising model against its exact density of states, and both schedules' error against moves."""
        output:
            DOS / "engine_check.h5",
        log:
            LOGS / "check_dos_engine.log",
        conda:
            "../../envs/sampling.yaml"
        threads: 1
        resources:
            mem_mb=more_on_retry(dos.engine_check().mem_mb),
            runtime=more_on_retry(dos.engine_check().minutes),
        params:
            check={
                "ising_size": dos.validation.ising_size,
                "recipes": [recipe.plain() for recipe in dos.validation.schedules],
                "seed": study.seed,
                **dos.precision(),
            },
            checkpoint=str(DOS / "checkpoints/ising_model.state"),
            code=code_of("check_dos_engine.py"),
            data_code=fingerprint("isinglass.dos.data.synthetic"),
        script:
            "../scripts/check_dos_engine.py"


DOS_PLOTS = {
    "fig1": "dos_overview:overview",
    "fig2": "dos_imbalance:imbalance",
    "fashion": "dos_imbalance:imbalance",
    "separation": "dos_sweeps:separation",
    "angle": "dos_sweeps:angle",
    "mislabelling": "dos_sweeps:mislabelling",
    "clones": "dos_sweeps:clones",
    "validation": "dos_engine:validation",
    "scaling": "dos_engine:scaling",
    "ising": "dos_extras:ising",
}
DOS_TARGETS, DOS_EXTRAS = [], []
# For each table, the curves of each figure that its target builds.
TABULATED = {"curves": {}, "extra_curves": {}}

for name, sweeps in DOS_FIGURES.items():
    in_paper = name in PAPER_FIGURES
    pdf = add_figure(
        f"dos_{name}",
        Drawing(
            DOS_PLOTS.get(name, "dos_extras:own_data"),
            table=DOS / f"plotted/{name}.csv",
            category="Density of states" if in_paper else "Beyond the papers",
            inputs={
                "families": family_files(sweeps),
                **({"check": DOS / "engine_check.h5"} if name == "validation" else {}),
            },
            parameters={"sweeps": curve_keys(sweeps)},
            caption=None if name in DOS_PLOTS else "dos_own_data",
            mem_mb=reading_mb(sweeps),
        ),
    )
    if dos.can_build(sweeps):
        (DOS_TARGETS if in_paper else DOS_EXTRAS).append(pdf)
        TABULATED["curves" if in_paper else "extra_curves"][name] = sum(sweeps.values(), [])

DOS_TARGETS += [DOS / "curves.csv"] if TABULATED["curves"] else []
DOS_EXTRAS += [DOS / "extra_curves.csv"] if TABULATED["extra_curves"] else []


rule tabulate_dos_curves:
    """Every curve's peak, lowest energy, error and convergence."""
    input:
        lambda wildcards: paths_in(family_files(TABULATED[wildcards.table])),
    output:
        report(
            DOS / "{table,curves|extra_curves}.csv",
            caption="../report/dos_curves.rst",
            category="Density of states",
            labels={"table": "{table}"},
        ),
    log:
        LOGS / "tabulate_dos_curves/{table}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(lambda wildcards: reading_mb(TABULATED[wildcards.table])),
        runtime=more_on_retry(5),
    params:
        families=lambda wildcards: as_text(family_files(TABULATED[wildcards.table])),
        figures=lambda wildcards: curve_keys(TABULATED[wildcards.table]),
        code=code_of("tabulate_dos_curves.py"),
    script:
        "../scripts/tabulate_dos_curves.py"
