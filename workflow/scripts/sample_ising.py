from isinglass.job import running
from isinglass.store import save

with running() as job:
    from isinglass.ising.sampling import sample_temperature

    parameters = {**job.params.chains, "beta": float(job.wildcards.beta)}
    save(job.output[0], sample_temperature(**parameters), parameters)
