"""The numbers that Morishita & Todo report, and the protocol that they belong to."""

from collections.abc import Mapping

from isinglass.gauge.recipe import DENSE, Recipe

_SAMPLES = {
    "lattice": "square",
    "size": 64,
    "betas": [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45],
    "thermalization": 65536,
    "interval": 1024,
    "train_samples": 2000,
    "test_samples": 400,
}

# The perfect fractions are lower bounds: the paper says "more than".
PUBLISHED = {
    "bayes_accuracy": 0.992,
    "fnn_accuracy_ferro": 0.213,
    "fnn_accuracy_gauge": 0.215,
    "fnn_accuracy_two_gauges": 0.186,
    "fnn_perfect_fraction": 0.75,
    "fnn_two_gauge_correlation": 0.725,
    "cnn_accuracy_ferro": 0.957,
    "cnn_accuracy_gauge": 0.942,
    "cnn_accuracy_two_gauges": 0.894,
    "cnn_perfect_fraction": 0.90,
    "cnn_two_gauge_correlation": 0.918,
}


def follows_paper(samples: Mapping[str, object], recipe: Recipe) -> bool:
    """Whether the samples and the network are the paper's. It states no epochs, rates or penalties."""
    if recipe.architecture == DENSE:
        return samples == _SAMPLES and recipe.hidden_units == 3
    return samples == _SAMPLES and (recipe.hidden_units, recipe.filters) == (2, 8)
