# The randomized-gauge test: trainings in blocks, their scores, and the controls.

GAUGE = RESULTS / "gauge"
blocks, scores, retries = map(jobs_of, (plan.gauge.block, plan.gauge.scores, plan.gauge.retries))
probes = jobs_of(plan.gauge.probes)
layers, controls, summary = map(jobs_of, (plan.gauge.layers, plan.gauge.controls, plan.gauge.summary))


wildcard_constraints:
    network="|".join(study.gauge.networks) or "(?!)",
    experiment=r"gauges[0-8](_upto\d[\d.e+-]*)?",
    block=r"0|[1-9]\d*",
    trials=r"[1-9]\d*",


rule train_block:
    """One block of seeded trials, from the samples."""
    input:
        blocks.inputs,
    output:
        GAUGE / "{network}/{experiment}/block{block}.h5",
    log:
        LOGS / "train_block/{network}/{experiment}/block{block}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=blocks.mem_mb,
        runtime=blocks.runtime,
    params:
        order=blocks.order,
    script:
        "../scripts/train_block.py"


rule score_trials:
    """Accuracy and reconstruction of an experiment's first trials, from their blocks."""
    input:
        scores.inputs,
    output:
        GAUGE / "{network}/{experiment}/scores{trials}.h5",
    log:
        LOGS / "score_trials/{network}/{experiment}/scores{trials}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=scores.mem_mb,
        runtime=scores.runtime,
    params:
        order=scores.order,
    script:
        "../scripts/score_trials.py"


rule probe_trials:
    """The bonds that each trial under one gauge has in mind, against the true ones."""
    input:
        probes.inputs,
    output:
        GAUGE / "{network}/gauges1/probes{trials}.h5",
    log:
        LOGS / "probe_trials/{network}/probes{trials}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=probes.mem_mb,
        runtime=probes.runtime,
    params:
        order=probes.order,
    script:
        "../scripts/probe_trials.py"


rule retry_failures:
    """Gauges that the scores show as not reconstructed, once more from new initial weights."""
    input:
        retries.inputs,
    output:
        GAUGE / "{network}/{experiment}/retries{trials}.h5",
    log:
        LOGS / "retry_failures/{network}/{experiment}/retries{trials}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=retries.mem_mb,
        runtime=retries.runtime,
    params:
        order=retries.order,
    script:
        "../scripts/retry_failures.py"


rule describe_network:
    """The layers of a network as Keras builds it."""
    input:
        layers.inputs,
    output:
        GAUGE / "{network}/layers.h5",
    log:
        LOGS / "describe_network/{network}.log",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=layers.mem_mb,
        runtime=layers.runtime,
    params:
        order=layers.order,
    script:
        "../scripts/describe_network.py"


rule score_controls:
    """The gauge from the samples alone: by a principal component, and by mean neighbour products."""
    input:
        controls.inputs,
    output:
        GAUGE / "controls-{experiment}.csv",
        GAUGE / "controls-{experiment}.identity.json",
    log:
        LOGS / "score_controls/{experiment}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=controls.mem_mb,
        runtime=controls.runtime,
    params:
        order=controls.order,
    script:
        "../scripts/score_controls.py"


rule summarize_gauge:
    """Our scores beside the paper's."""
    input:
        summary.inputs,
    output:
        report(
            GAUGE / "summary.csv",
            caption="../report/summary.rst",
            category="Tables",
            labels={"table": "gauge summary"},
        ),
        GAUGE / "summary.identity.json",
    log:
        LOGS / "summarize_gauge.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=summary.mem_mb,
        runtime=summary.runtime,
    params:
        order=summary.order,
    script:
        "../scripts/summarize_gauge.py"
