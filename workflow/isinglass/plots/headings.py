"""The words that say which samples a figure shows."""

from matplotlib.figure import Figure

from isinglass.gauge import statistics
from isinglass.gauge.results import Scores
from isinglass.ising.lattice import Lattice
from isinglass.ising.results import OWN_SAMPLER
from isinglass.plots.style import GREY, VERMILION, literal


def setting_in_words(lattice: Lattice, origin: str) -> str:
    words = [f"L = {lattice.size}"]
    if lattice.name != "square":
        words.append(f"{lattice.name} lattice")
    if origin != OWN_SAMPLER:
        words.append(f"samples from {literal(origin)}")
    return ", ".join(words)


def head_figure(figure: Figure, networks: dict[str, Scores], *lines: str) -> None:
    """Say above a figure which samples it shows, and which of its networks have learned nothing."""
    scores = next(iter(networks.values()))
    warnings = [
        f"{name} has learned nothing: accuracy {statistics.accuracy(each)}, chance {each.test.chance:.3f}"
        for name, each in networks.items()
        if not statistics.has_learned(each)
    ]
    figure.suptitle(
        "\n".join([*warnings, setting_in_words(scores.geometry, scores.test.origin), *lines]),
        color=VERMILION if warnings else GREY,
        fontsize="small",
    )
