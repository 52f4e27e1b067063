from isinglass.study.job import running

with running() as job:
    from isinglass.gauge.networks import build_network
    from isinglass.gauge.probing import Prober
    from isinglass.gauge.recipe import Recipe
    from isinglass.gauge.user_code import builder_in

    recipe, samples = Recipe(**job.parameters["recipe"]), list(job.each("samples"))
    build = builder_in(job.hints.get("file"), recipe)
    model = build_network(recipe, samples[0].geometry, len(samples), build)
    prober = Prober(model, samples, job.parameters["trials"], job.parameters["seed"])
    for block in job.each("blocks"):
        prober.read(block)
    job.save(prober.result())
