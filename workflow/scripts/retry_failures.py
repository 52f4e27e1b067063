from isinglass.study.job import running

with running() as job:
    from isinglass.gauge.recipe import Recipe
    from isinglass.gauge.training import retry_failures

    job.save(
        retry_failures(**job.load(), recipe=Recipe(**job.parameters["recipe"]), seed=job.parameters["seed"])
    )
