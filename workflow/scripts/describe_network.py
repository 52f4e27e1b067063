from isinglass.study.job import running

with running() as job:
    from isinglass.gauge.networks import build_network, describe_layers
    from isinglass.gauge.recipe import Recipe
    from isinglass.gauge.user_code import builder_in

    recipe = Recipe(**job.parameters.pop("recipe"))
    job.save(
        describe_layers(
            build_network(recipe, **job.parameters, build=builder_in(job.hints.get("file"), recipe))
        )
    )
