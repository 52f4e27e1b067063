"""Our numbers beside those of Morishita & Todo."""

from collections.abc import Mapping

import pandas as pd

from isinglass.estimates import Estimate
from isinglass.gauge import statistics
from isinglass.gauge.results import Scores
from isinglass.ising.exact import bayes_accuracy
from isinglass.papers.gauge.published import PUBLISHED

_NUMBER_WORDS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight"], start=2))


def summarize(networks: Mapping[str, Mapping[str, Scores]], size: int, betas: list[float]) -> pd.DataFrame:
    """`networks` holds each network's scores for the experiments "ferro", "gauge" and "several"."""
    rows = {"bayes_accuracy": Estimate(bayes_accuracy(size, betas), 0.0)}
    for name, scores in networks.items():
        several = scores["several"]
        count = _NUMBER_WORDS[int(several.test.gauge_index.max()) + 1]
        rows[f"{name}_accuracy_ferro"] = statistics.accuracy(scores["ferro"])
        rows[f"{name}_accuracy_gauge"] = statistics.accuracy(scores["gauge"])
        rows[f"{name}_accuracy_{count}_gauges"] = statistics.accuracy(several)
        rows[f"{name}_perfect_fraction"] = statistics.perfect_fraction(scores["gauge"])
        rows[f"{name}_{count}_gauge_correlation"] = statistics.correlation(several)
        if several.on_sites:
            rows[f"{name}_{count}_gauge_correlation_unaligned"] = statistics.unaligned_correlation(several)
    table = [(quantity, PUBLISHED.get(quantity), *estimate) for quantity, estimate in rows.items()]
    return pd.DataFrame(table, columns=["quantity", "paper", "value", "error"])
