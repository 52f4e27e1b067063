from isinglass.gauge.scoring import score
from isinglass.job import running
from isinglass.store import load, save

with running() as job:
    parameters = job.params.experiment
    save(job.output[0], score(map(load, job.input), parameters["trials"]), parameters)
