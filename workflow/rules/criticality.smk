# The critical point: a scan for each size, and one fit across the sizes.

CRITICALITY = RESULTS / "criticality"
scan_samples, scan_outputs = map(jobs_of, (plan.criticality.samples, plan.criticality.outputs))
critical_point, critical_summary = map(jobs_of, (plan.criticality.point, plan.criticality.summary))


rule sample_scan:
    """Samples of one size, far from the transition and across it."""
    input:
        scan_samples.inputs,
    output:
        CRITICALITY / "L{size}/samples.h5",
    log:
        LOGS / "sample_scan/L{size}.log",
    wildcard_constraints:
        size=r"[1-9]\d*",
    conda:
        "../../envs/sampling.yaml"
    threads: 1
    resources:
        mem_mb=scan_samples.mem_mb,
        runtime=scan_samples.runtime,
    params:
        order=scan_samples.order,
    script:
        "../scripts/sample_scan.py"


rule judge_scan:
    """Networks trained far from the transition, and their outputs on that size's samples."""
    input:
        scan_outputs.inputs,
    output:
        CRITICALITY / "L{size}/outputs.h5",
    log:
        LOGS / "judge_scan/L{size}.log",
    wildcard_constraints:
        size=r"[1-9]\d*",
    conda:
        "../../envs/training.yaml"
    threads: 1
    resources:
        mem_mb=scan_outputs.mem_mb,
        runtime=scan_outputs.runtime,
    params:
        order=scan_outputs.order,
    script:
        "../scripts/judge_scan.py"


rule fit_critical_point:
    """T_c and ν from all sizes' outputs."""
    input:
        critical_point.inputs,
    output:
        CRITICALITY / "point.h5",
    log:
        LOGS / "fit_critical_point.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=critical_point.mem_mb,
        runtime=critical_point.runtime,
    params:
        order=critical_point.order,
    script:
        "../scripts/fit_critical_point.py"


rule summarize_criticality:
    """The fitted values beside the known ones."""
    input:
        critical_summary.inputs,
    output:
        report(
            CRITICALITY / "summary.csv",
            caption="../report/criticality_summary.rst",
            category="Tables",
            labels={"table": "critical point"},
        ),
        CRITICALITY / "summary.identity.json",
    log:
        LOGS / "summarize_criticality.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=critical_summary.mem_mb,
        runtime=critical_summary.runtime,
    params:
        order=critical_summary.order,
    script:
        "../scripts/summarize_criticality.py"
