# The figures of the randomized-gauge test.


def gauge_figure(name, function, inputs, category="Randomized-gauge test", data_mb=0, **parameters):
    table = GAUGE / f"{name}.csv"
    return add_figure(name, Drawing(function, table, category, inputs, parameters, mem_mb=500 + data_mb))


# Figure: the network, how it is drawn, and from which of the network's files.
NETWORK_FIGURES = {
    2: ("fnn", "architectures:dense", "layers", None),
    3: ("cnn", "architectures:convolutional", "layers", None),
    4: ("fnn", "hidden_units:against_magnetization", "block", 0),
    5: ("fnn", "weights:dense_weights", "block", 0),
    6: ("cnn", "hidden_units:against_energy", "block", 0),
    7: ("cnn", "weights:filters", "block", 0),
    8: ("fnn", "hidden_units:against_magnetization", "block", 1),
    9: ("fnn", "weights:dense_weights", "block", 1),
    10: ("cnn", "hidden_units:against_energy", "block", 1),
    11: ("cnn", "weights:filters", "block", 1),
    12: ("fnn", "histograms:reconstruction_errors", "scores", 1),
    13: ("cnn", "histograms:reconstruction_errors", "scores", 1),
    14: ("fnn", "hidden_units:against_magnetization", "block", SEVERAL),
    15: ("fnn", "gauge_sums:beside_reconstruction", "block", SEVERAL),
    16: ("cnn", "hidden_units:against_energy", "block", SEVERAL),
    17: ("cnn", "gauge_sums:beside_reconstruction", "block", SEVERAL),
}


def layers_of(network, gauges=None):
    return GAUGE / network / "layers.h5"


def network_figure(number, network, function, kind, gauges):
    path = {"layers": layers_of, "block": block_of, "scores": scores_of}[kind](network, gauges)
    return gauge_figure(
        f"fig{number}", function, {kind: path}, data_mb=3 * gauge.networks[network].block_mb(ising)
    )


def failure_inputs(network):
    retries = GAUGE / network / f"gauges1/retries{gauge.trials_of(network)}.h5"
    return {"gauge": scores_of(network, 1), "several": scores_of(network, SEVERAL), "retries": retries}


GAUGE_TARGETS = [
    SAMPLER_VALIDATION,
    gauge_figure(
        "fig1",
        "snapshots:both_models",
        {"samples": [SAMPLES[beta] for beta in ising.betas_around_transition]},
        data_mb=ising.spins_mb,
        seed=study.seed,
    ),
    *(
        network_figure(number, *entry)
        for number, entry in NETWORK_FIGURES.items()
        if entry[0] in gauge.networks
    ),
    GAUGE / "summary.csv",
]
GAUGE_EXTRAS = []

if PAPER_NETWORKS:
    blocks_mb = 3 * max(gauge.networks[name].block_mb(ising) for name in PAPER_NETWORKS)
    networks = {name: failure_inputs(name) for name in PAPER_NETWORKS}
    GAUGE_TARGETS.append(
        gauge_figure("gauge_failures", "failures:failures", {"networks": networks}, data_mb=blocks_mb)
    )

    # Two sweeps that meet at one gauge and all temperatures. Each point is (gauges, largest β).
    limits = gauge.limits
    points = [(1, beta) for beta in ising.betas[1:][-limits.beta_cuts :]]
    points += [(count, ising.betas[-1]) for count in limits.gauges if (count, ising.betas[-1]) not in points]
    sweeps = {
        name: [scores_of(name, count, limits.trials, beta) for count, beta in points]
        for name in PAPER_NETWORKS
    }
    controls = [GAUGE / f"controls-{experiment_name(*point)}.csv" for point in points]
    GAUGE_EXTRAS.append(
        gauge_figure("gauge_limits", "limits:limits", {"networks": sweeps, "controls": controls}, BEYOND)
    )

if gauge.networks:
    networks = {
        name: {"ferro": scores_of(name, 0), "gauge": scores_of(name, 1), "layers": layers_of(name)}
        for name in gauge.networks
    }
    GAUGE_EXTRAS.append(gauge_figure("gauge_test", "gauge_test:accuracies", {"networks": networks}, BEYOND))
