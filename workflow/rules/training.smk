# Trainings in blocks, and their scores.


include: "experiments.smk"


wildcard_constraints:
    network="|".join(gauge.networks) or "(?!)",
    gauges="[0-8]",
    cut=r"(_upto[\d.e+-]+)?",
    block=r"0|[1-9]\d*",
    trials=r"[1-9]\d*",


rule train_block:
    """One block of seeded trials."""
    input:
        samples=samples_of,
        source=source_of,
    output:
        GAUGE / EXPERIMENT / "block{block}.h5",
    log:
        LOGS / "train_block" / EXPERIMENT / "block{block}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(training_mb),
        runtime=more_on_retry(training_minutes),
    params:
        block=lambda wildcards: {**experiment_of(wildcards), "block": int(wildcards.block)},
        code=code_of("train_block.py"),
    script:
        "../scripts/train_block.py"


rule score_trials:
    """Accuracy and reconstruction of an experiment's first trials."""
    input:
        blocks_of,
    output:
        GAUGE / EXPERIMENT / "scores{trials}.h5",
    log:
        LOGS / "score_trials" / EXPERIMENT / "scores{trials}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(scoring_mb),
        runtime=more_on_retry(lambda wildcards: 3 + int(wildcards.trials) * ising.size**2 / 5e6),
    params:
        experiment=lambda wildcards: {**experiment_of(wildcards), "trials": int(wildcards.trials)},
        code=code_of("score_trials.py"),
    script:
        "../scripts/score_trials.py"


rule retry_failures:
    """Gauges that were not reconstructed, once more from new initial weights."""
    input:
        scores=GAUGE / EXPERIMENT / "scores{trials}.h5",
        samples=samples_of,
    output:
        GAUGE / EXPERIMENT / "retries{trials}.h5",
    log:
        LOGS / "retry_failures" / EXPERIMENT / "retries{trials}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(training_mb),
        runtime=more_on_retry(training_minutes),
    params:
        experiment=experiment_of,
        code=code_of("retry_failures.py"),
    script:
        "../scripts/retry_failures.py"


rule describe_network:
    """The layers of a network as Keras builds it."""
    input:
        source_of,
    output:
        GAUGE / "{network}/layers.h5",
    log:
        LOGS / "describe_network/{network}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(900 + 1e-3 * ising.size**2),
        runtime=more_on_retry(3),
    params:
        network=lambda wildcards: {
            "recipe": recipe_of(wildcards),
            "size": ising.size,
            "classes": len(ising.betas),
        },
        code=code_of("describe_network.py"),
    script:
        "../scripts/describe_network.py"


rule score_controls:
    """The gauge from a principal component and from mean neighbour products, with no network."""
    input:
        samples_of,
    output:
        GAUGE / "controls-gauges{gauges}{cut}.csv",
    log:
        LOGS / "score_controls/gauges{gauges}{cut}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(300 + 8 * ising.spins_mb),
        runtime=more_on_retry(3 + gauge.limits.control_trials * ising.spins_mb / 300),
    params:
        controls=lambda wildcards: {
            "seed": study.seed,
            "gauges": int(wildcards.gauges),
            "trials": gauge.limits.control_trials,
        },
        code=code_of("score_controls.py"),
    script:
        "../scripts/score_controls.py"


rule summarize_gauge:
    """Our numbers beside the paper's."""
    input:
        paths_in(PAPER_SCORES),
    output:
        report(
            GAUGE / "summary.csv",
            caption="../report/summary.rst",
            category="Tables",
            labels={"table": "gauge summary"},
        ),
    log:
        LOGS / "summarize_gauge.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=more_on_retry(400),
        runtime=more_on_retry(3),
    params:
        networks=as_text(PAPER_SCORES),
        classes={"size": ising.size, "betas": ising.betas},
        code=code_of("summarize_gauge.py"),
    script:
        "../scripts/summarize_gauge.py"
