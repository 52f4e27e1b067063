"""The samples, by themselves or against the exact solution."""

import numpy as np
import pandas as pd

from isinglass.ising.exact import exact_thermodynamics
from isinglass.ising.results import OWN_SAMPLER, IsingSamples
from isinglass.ising.validation import beside_exact, observed
from isinglass.plots.style import BLACK, FIRST, GREY, PAGE, SECOND, Plot, letter_panels, literal, new_figure


def validation(samples: list[IsingSamples]) -> Plot:
    table, size = pd.DataFrame(map(beside_exact, samples)), samples[0].size
    # One exact point costs L², so large lattices get a coarser curve.
    betas = np.union1d(
        np.linspace(table.beta.min(), table.beta.max(), np.clip(20_000 // size, 20, 120)), table.beta
    )
    curves = pd.DataFrame([exact_thermodynamics(size, beta) for beta in betas])

    figure = new_figure(PAGE, 4.4)
    panels = figure.subplots(2, 2, sharex=True).ravel()
    deviations, memory = panels[2:]
    quantities = [
        ("energy", "Energy", "$e$", FIRST, "o"),
        ("specific_heat", "Specific heat", "$c$", SECOND, "s"),
    ]
    for axes, (name, title, symbol, color, marker) in zip(panels, quantities, strict=False):
        error = table[f"{name}_error"]
        axes.plot(betas, curves[name], color=BLACK, linewidth=0.8, label=f"exact, $L={size}$")
        axes.errorbar(table.beta, table[name], error, fmt=marker, color=color, label="Swendsen-Wang")
        axes.set_ylabel(f"{title} per site {symbol}")
        axes.legend()
        pulls = (table[name] - table[f"{name}_exact"]) / error.where(error > 0)
        deviations.plot(table.beta, pulls, marker, color=color, label=symbol)
    deviations.axhspan(-2, 2, color=GREY, alpha=0.15, linewidth=0, label="±2 errors")
    reach = max(4.5, 1.4 * np.abs(deviations.get_ylim()).max())
    deviations.set(ylim=(-reach, reach), ylabel="(sampled − exact) / error", xlabel="Inverse temperature β")
    deviations.legend(ncols=3, loc="upper center")
    memory.plot(table.beta, table.autocorrelation_time, "o-", color=FIRST)
    memory.set(ylim=(0, None), ylabel="Autocorrelation time (sweeps)", xlabel="Inverse temperature β")
    letter_panels(panels)
    return Plot(figure, table)


def overview(samples: list[IsingSamples]) -> Plot:
    table, first = pd.DataFrame(map(observed, samples)), samples[0]
    figure = new_figure(PAGE, 4.4)
    panels = figure.subplots(2, 2, sharex=True).ravel()
    labels = {
        "energy": "Energy per site $e$, for " + (r"$J=\pm1$" if first.signs else "$J=1$"),
        "specific_heat": "Specific heat per site $c$",
        "magnetization": f"{'Order parameter' if first.signs else 'Magnetisation'} per site $|m|$",
        "autocorrelation_time": f"Autocorrelation time ({'sweeps' if first.origin == OWN_SAMPLER else 'rows'})",
    }
    for axes, (name, label) in zip(panels, labels.items(), strict=True):
        axes.errorbar(
            table.beta, table[name], table.get(f"{name}_error"), fmt="o-", color=FIRST, linewidth=0.7
        )
        axes.set_ylabel(label)
    for axes in panels[2:]:
        axes.set(xlabel="Inverse temperature β", ylim=(0, 1.1 * axes.get_ylim()[1]))
    figure.suptitle(f"{literal(first.origin)}: {first.lattice} lattice, $L={first.size}$", fontsize="medium")
    letter_panels(panels)
    return Plot(figure, table)
