# Samples at each temperature, from a user's file or from our sampler.

samples, imported = map(jobs_of, (plan.ising.samples, plan.ising.imported))


if study.ising.snapshots:

    rule import_snapshots:
        """Each temperature of a user's file, split into training and test samples."""
        input:
            imported.inputs,
        output:
            plan.ising.imported().files.products,
        log:
            LOGS / "import_snapshots.log",
        conda:
            "../../envs/sampling.yaml"
        threads: 1
        resources:
            mem_mb=imported.mem_mb,
            runtime=imported.runtime,
        params:
            order=imported.order,
        script:
            "../scripts/import_snapshots.py"

else:

    rule sample_ising:
        """Swendsen-Wang snapshots at one temperature."""
        input:
            samples.inputs,
        output:
            RESULTS / "ising/beta{beta}.h5",
        log:
            LOGS / "sample_ising/beta{beta}.log",
        wildcard_constraints:
            beta=r"\d[\d.e+-]*",
        conda:
            "../../envs/sampling.yaml"
        threads: 1
        resources:
            mem_mb=samples.mem_mb,
            runtime=samples.runtime,
        params:
            order=samples.order,
        script:
            "../scripts/sample_ising.py"
