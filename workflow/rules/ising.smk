# Samples of the ferromagnet, and their check against the exact solution.

ising = study.ising
SAMPLES = {beta: RESULTS / f"ising/beta{beta}.h5" for beta in ising.betas}


rule sample_ising:
    """Swendsen-Wang snapshots at one temperature."""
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
        mem_mb=more_on_retry(ising.sampling_mb),
        runtime=more_on_retry(ising.sampling_minutes),
    params:
        chains={"seed": study.seed, **ising.model_dump(exclude={"betas"})},
        code=code_of("sample_ising.py"),
    script:
        "../scripts/sample_ising.py"


SAMPLER_VALIDATION = add_figure(
    "sampler_validation",
    Drawing(
        "sampler:validation",
        table=RESULTS / "ising/sampler_validation.csv",
        category="Ising samples",
        inputs={"samples": list(SAMPLES.values())},
        mem_mb=500 + ising.spins_mb,
    ),
)
