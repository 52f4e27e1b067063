"""The numbers that Morishita & Todo report."""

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
