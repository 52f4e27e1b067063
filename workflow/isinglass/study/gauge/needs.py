"""The memory and time of training and scoring. The coefficients were fitted to measured runs."""

from isinglass.gauge.recipe import CONVOLUTIONAL, DENSE, Recipe
from isinglass.study.gauge.settings import GaugeSettings, recipe_for
from isinglass.study.ising.needs import spins_mb
from isinglass.study.ising.settings import IsingSettings
from isinglass.study.tasks import Needs

MAX_TRAINING_MB = 256_000


def block_mb(recipe: Recipe, ising: IsingSettings) -> float:
    """One stored block."""
    maps = recipe.filters if recipe.architecture == CONVOLUTIONAL else 1
    per_unit = maps * ising.geometry.sites + len(ising.betas) * ising.test_samples
    return 4e-6 * recipe.block_size * recipe.hidden_units * per_unit


def training(recipe: Recipe, ising: IsingSettings, gauges: int) -> Needs:
    return Needs(_training_mb(recipe, ising, gauges), _training_minutes(recipe, ising))


def _training_mb(recipe: Recipe, ising: IsingSettings, gauges: int) -> float:
    """TensorFlow, the samples, the weights with Adam's moments and the gradients, and one batch."""
    planes = {DENSE: 1, CONVOLUTIONAL: 6}.get(recipe.architecture, 32)
    batch = 16e-6 * max(recipe.batch_size, 256) * planes * ising.geometry.sites
    gauged = 8e-6 * gauges * recipe.block_size * planes * ising.geometry.sites
    return 1150 + 2.5 * spins_mb(ising) + 10 * block_mb(recipe, ising) + batch + gauged


def _training_minutes(recipe: Recipe, ising: IsingSettings) -> float:
    """Allows about five times the time measured for each site, sample, epoch and trial."""
    columns = {DENSE: 1, CONVOLUTIONAL: 12}.get(recipe.architecture, 600) * (recipe.hidden_units - 1)
    width = recipe.block_size + (0 if recipe.source else 32)  # narrow blocks use the processor less well
    visits = recipe.epochs * len(ising.betas) * ising.train_samples * max(1, 256 / recipe.batch_size)
    return 3 + 1.5e-10 * columns * width * visits * max(ising.geometry.sites, 1024) / 60


def scoring(recipe: Recipe, ising: IsingSettings, trials: int) -> Needs:
    return Needs(300 + 4 * block_mb(recipe, ising), 3 + trials * ising.geometry.sites / 5e6)


def probing(recipe: Recipe, ising: IsingSettings, trials: int) -> Needs:
    """Allows for the most samples that the probe takes, at five times the time measured for each site."""
    seconds = {DENSE: 3e-8, CONVOLUTIONAL: 2e-7}.get(recipe.architecture, 6e-7) * 8192
    memory = 1150 + 1.5 * spins_mb(ising) + 4 * block_mb(recipe, ising) + 0.08 * ising.geometry.sites
    return Needs(memory, 3 + trials * seconds * max(ising.geometry.sites, 1024) / 60)


def describing(ising: IsingSettings) -> Needs:
    return Needs(900 + 1e-3 * ising.geometry.sites, 3)


def controls(ising: IsingSettings, trials: int) -> Needs:
    return Needs(300 + 8 * spins_mb(ising), 3 + trials * spins_mb(ising) / 300)


def check_memory(gauge: GaugeSettings, ising: IsingSettings) -> None:
    for name, network in gauge.networks.items():
        recipe = recipe_for(network, ising, ising.betas, gauge.trials_of(name))
        if recipe.unsuited_to(ising.geometry.dimensions):
            continue
        if (need := _training_mb(recipe, ising, gauge.gauges)) > MAX_TRAINING_MB:
            raise ValueError(
                f"gauge.networks.{name}: a job would need {need / 1000:.0f} GB and the limit is "
                f"{MAX_TRAINING_MB // 1000} GB; lower block_size, batch_size or ising.size"
            )
