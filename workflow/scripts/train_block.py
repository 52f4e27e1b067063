from isinglass.study.job import running

with running() as job:
    from isinglass.gauge.recipe import Recipe
    from isinglass.gauge.training import Trainings
    from isinglass.gauge.user_code import builder_in

    recipe, given = Recipe(**job.parameters["recipe"]), job.parameters
    trainings = Trainings(
        job.load()["samples"], recipe, given["seed"], builder_in(job.hints.get("file"), recipe)
    )
    job.save(trainings.block(given["gauges"], recipe.trials_in(given["block"])))
