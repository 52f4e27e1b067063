"""Fig. 1: the same configurations as the ferromagnet and as the random-gauge model see them."""

from matplotlib import colormaps
from matplotlib.patches import Patch

from isinglass.gauge.gauges import draw_gauges
from isinglass.ising.results import OWN_SAMPLER, IsingSamples
from isinglass.plots.headings import setting_in_words
from isinglass.plots.maps import SPIN_SCALE, map_table, show_map
from isinglass.plots.style import DIVERGING, GREY, Plot, new_figure


def both_models(samples: list[IsingSamples], seed: int) -> Plot:
    lattice, origin = samples[0].geometry, samples[0].origin
    gauge = draw_gauges(seed, trial=0, count=1, lattice=lattice)[0]
    figure = new_figure(5.4, 0.45 + 1.75 * len(samples))
    grid, maps = figure.add_gridspec(len(samples), 3), {"gauge": gauge}
    for row, temperature in enumerate(samples):
        spins, beta = temperature.test.spins[0], temperature.beta
        maps |= {f"ferromagnet, beta={beta}": spins, f"random gauge, beta={beta}": gauge * spins}
        left, right = figure.add_subplot(grid[row, 0]), figure.add_subplot(grid[row, 2])
        show_map(
            left,
            spins,
            SPIN_SCALE,
            "" if row else f"{'Ferromagnet' if origin == OWN_SAMPLER else 'Sample'} $S$",
        )
        show_map(right, gauge * spins, SPIN_SCALE, "" if row else r"Random gauge $\Gamma \odot S$")
        side = rf" {'>' if beta > lattice.critical_beta else '<'} \beta_c" if origin == OWN_SAMPLER else ""
        left.set_ylabel(rf"$\beta = {beta:.4g}{side}$")
    middle = figure.add_subplot(grid[:, 1])
    show_map(middle, gauge, SPIN_SCALE, r"Gauge $\Gamma$")
    key = [Patch(color=colormaps[DIVERGING](0.5 + spin / SPIN_SCALE / 2)) for spin in (1, -1)]
    middle.legend(key, ["+1", "−1"], ncols=2, loc="upper center", bbox_to_anchor=(0.5, 0))
    layer = ". Maps show one layer" * (lattice.dimensions == 3)
    figure.suptitle(setting_in_words(lattice, origin) + layer, color=GREY, fontsize="small")
    return Plot(figure, map_table(maps))
