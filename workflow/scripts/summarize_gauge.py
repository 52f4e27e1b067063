from isinglass.files import write_csv
from isinglass.gauge.summary import summarize
from isinglass.job import load_inputs, running

with running() as job:
    write_csv(job.output[0], summarize(load_inputs(job.params.networks), **job.params.classes))
