# Samples of the ferromagnet.

samples = jobs_of(plan.ising.samples)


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
