"""Our numbers beside those of Morishita & Todo."""

from collections.abc import Mapping

import pandas as pd

from isinglass.gauge import estimates
from isinglass.gauge.published import PUBLISHED
from isinglass.gauge.scoring import Scores
from isinglass.ising.exact import bayes_accuracy

_NUMBER_WORDS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight"], start=2))


def summarize(networks: Mapping[str, Mapping[str, Scores]], size: int, betas: list[float]) -> pd.DataFrame:
    """`networks` holds each network's scores for the experiments "ferro", "gauge" and "several"."""
    rows = {"bayes_accuracy": estimates.Estimate(bayes_accuracy(size, betas), 0.0)}
    for name, scores in networks.items():
        several = scores["several"]
        count = _NUMBER_WORDS[int(several.test.gauge_index.max()) + 1]
        rows[f"{name}_accuracy_ferro"] = estimates.accuracy(scores["ferro"])
        rows[f"{name}_accuracy_gauge"] = estimates.accuracy(scores["gauge"])
        rows[f"{name}_accuracy_{count}_gauges"] = estimates.accuracy(several)
        rows[f"{name}_perfect_fraction"] = estimates.perfect_fraction(scores["gauge"])
        rows[f"{name}_{count}_gauge_correlation"] = estimates.correlation(several)
        if several.on_sites:
            rows[f"{name}_{count}_gauge_correlation_unaligned"] = estimates.unaligned_correlation(several)
    table = [(quantity, PUBLISHED.get(quantity), *estimate) for quantity, estimate in rows.items()]
    return pd.DataFrame(table, columns=["quantity", "paper", "value", "error"])
