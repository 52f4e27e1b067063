# Trainings in blocks, and their scores.
#
# An experiment is a folder NETWORK/gaugesN, where N=0 is the ferromagnet. The suffix _upto0.35 leaves out
# the temperatures with a larger β.

gauge = study.gauge
GAUGE = RESULTS / "gauge"
EXPERIMENT = "{network}/gauges{gauges}{cut}"


wildcard_constraints:
    network="|".join(gauge.networks) or "(?!)",
    gauges="[0-8]",
    cut=r"(_upto[\d.e+-]+)?",
    block=r"0|[1-9]\d*",
    trials=r"[1-9]\d*",


def experiment_name(gauges, largest_beta=None):
    return f"gauges{gauges}" + ("" if largest_beta in (None, ising.betas[-1]) else f"_upto{largest_beta}")


def block_of(network, gauges, block=0, cut=""):
    return GAUGE / network / f"gauges{gauges}{cut}/block{block}.h5"


def scores_of(network, gauges, trials=None, largest_beta=None):
    trials = trials or gauge.trials_of(network)
    return GAUGE / network / experiment_name(gauges, largest_beta) / f"scores{trials}.h5"


def betas_of(wildcards):
    largest = float(wildcards.cut.removeprefix("_upto") or "inf")
    return [beta for beta in ising.betas if beta <= largest]


def samples_of(wildcards):
    """Only training has these needs, so a config that just samples is not refused for them."""
    if len(betas_of(wildcards)) < 2:
        refuse("ising.betas: a network needs two or more temperatures to tell apart")
    for key in ("train_samples", "test_samples"):
        if getattr(ising, key) < int(wildcards.gauges):
            refuse(f"ising.{key}: each of {wildcards.gauges} gauges needs a sample of every temperature")
    return [SAMPLES[beta] for beta in betas_of(wildcards)]


def source_of(wildcards):
    """A user's Python file: beside the study's config or, like the shipped example, beside the Snakefile."""
    source = gauge.networks[wildcards.network].source
    if source is None:
        return []
    for path in (source, Path(workflow.basedir, source)):
        if path.is_file():
            return [path]
    refuse(f"gauge.networks.{wildcards.network}.architecture: there is no file {source}")


def recipe_of(wildcards):
    recipe = gauge.networks[wildcards.network].recipe()
    for source in source_of(wildcards):
        recipe["architecture"] = f"{source}:{recipe['architecture'].rpartition(':')[2]}"
    return recipe


def experiment_of(wildcards):
    return {
        "seed": study.seed,
        "ising": {**ising.plain(), "betas": betas_of(wildcards)},
        "recipe": recipe_of(wildcards),
        "gauges": int(wildcards.gauges),
    }


def blocks_of(wildcards):
    count = gauge.networks[wildcards.network].blocks(int(wildcards.trials))
    return [block_of(wildcards.network, wildcards.gauges, block, wildcards.cut) for block in range(count)]


def training_mb(wildcards):
    return gauge.networks[wildcards.network].training_mb(ising, int(wildcards.gauges))


def training_minutes(wildcards):
    return gauge.networks[wildcards.network].training_minutes(ising)


def scoring_mb(wildcards):
    return 300 + 4 * gauge.networks[wildcards.network].block_mb(ising)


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
