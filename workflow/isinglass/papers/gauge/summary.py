"""Our numbers beside those of Morishita & Todo."""

from collections.abc import Mapping

import pandas as pd

from isinglass.estimates import Estimate
from isinglass.gauge import statistics
from isinglass.gauge.results import Scores
from isinglass.gauge.verdict import exact_bound
from isinglass.papers.gauge.published import PUBLISHED

_NUMBER_WORDS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight"], start=2))


def summarize(networks: Mapping[str, Mapping[str, Scores]], published: Mapping[str, bool]) -> pd.DataFrame:
    """`networks` holds each network's scores for the experiments "ferro", "gauge" and "several".

    The paper's numbers stand only beside the networks that `published` says follow its protocol.
    """
    first, rows = next(iter(networks.values()))["ferro"], {}
    if first.test.has_exact_bound:
        rows["bayes_accuracy"] = Estimate(exact_bound(first), 0.0)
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
    quoted = {**published, "bayes": any(published.values())}
    table = [
        (quantity, PUBLISHED.get(quantity) if quoted[quantity.partition("_")[0]] else None, *estimate)
        for quantity, estimate in rows.items()
    ]
    return pd.DataFrame(table, columns=["quantity", "paper", "value", "error"]).assign(**first.setting)
