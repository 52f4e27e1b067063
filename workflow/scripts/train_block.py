from isinglass.study.job import running

with running() as job:
    from isinglass.gauge.recipe import Recipe
    from isinglass.gauge.training import train_block
    from isinglass.gauge.user_code import builder_in

    recipe, given = Recipe(**job.parameters["recipe"]), job.parameters
    trials, build = recipe.trials_in(given["block"]), builder_in(job.hints.get("file"), recipe)
    job.save(train_block(job.load()["samples"], recipe, given["gauges"], trials, given["seed"], build=build))
