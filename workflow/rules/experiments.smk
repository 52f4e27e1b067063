# Where each experiment's files lie, and what its jobs need.
#
# An experiment is a folder NETWORK/gaugesN, where N=0 is the ferromagnet. The suffix _upto0.35 leaves out
# the temperatures with a larger β.

gauge = study.gauge
GAUGE = RESULTS / "gauge"
EXPERIMENT = "{network}/gauges{gauges}{cut}"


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


PAPER_NETWORKS = [name for name in ("fnn", "cnn") if name in gauge.networks]
SEVERAL = gauge.gauges
PAPER_SCORES = {
    name: {"ferro": scores_of(name, 0), "gauge": scores_of(name, 1), "several": scores_of(name, SEVERAL)}
    for name in PAPER_NETWORKS
}
