from isinglass.gauge.settings import Recipe
from isinglass.job import running
from isinglass.store import load, save

with running() as job:
    from isinglass.gauge.training import train_block

    parameters = job.params.block
    recipe, samples = Recipe(**parameters["recipe"]), [load(path) for path in job.input.samples]
    first = parameters["block"] * recipe.block_size
    trials = range(first, first + recipe.block_size)
    save(
        job.output[0],
        train_block(samples, recipe, parameters["gauges"], trials, parameters["seed"]),
        parameters,
    )
