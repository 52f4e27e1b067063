from isinglass.study.job import running

with running() as job:
    from isinglass.gauge.networks import build_network, describe_layers
    from isinglass.gauge.recipe import Recipe
    from isinglass.gauge.user_code import builder_in
    from isinglass.ising.lattice import Lattice

    recipe, given = Recipe(**job.parameters["recipe"]), job.parameters
    lattice, build = Lattice(given["lattice"], given["size"]), builder_in(job.hints.get("file"), recipe)
    job.save(describe_layers(build_network(recipe, lattice, given["classes"], build)))
