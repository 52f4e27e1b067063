from isinglass.gauge.settings import Recipe
from isinglass.job import running
from isinglass.store import save

with running() as job:
    from isinglass.gauge.networks import build_network, describe_layers

    parameters = job.params.network
    model = build_network(Recipe(**parameters["recipe"]), parameters["size"], parameters["classes"])
    save(job.output[0], describe_layers(model), parameters)
