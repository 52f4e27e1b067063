from isinglass.gauge.results import Retries
from isinglass.gauge.settings import Recipe
from isinglass.job import running
from isinglass.store import load, save

with running() as job:
    from isinglass.gauge.training import train_block

    parameters, scores = job.params.experiment, load(job.input.scores)
    recipe, samples = Recipe(**parameters["recipe"]), [load(path) for path in job.input.samples]
    failed = scores.trial[scores.wrong > 0]
    again = failed[: recipe.block_size].tolist()
    block = train_block(samples, recipe, 1, again, parameters["seed"], attempt=1) if again else None
    save(job.output[0], Retries(len(failed), scores.wrong[again], block), parameters)
