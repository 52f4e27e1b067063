from isinglass.dos.summary import curve_table
from isinglass.files import write_csv
from isinglass.job import load_inputs, running

with running() as job:
    write_csv(job.output[0], curve_table(load_inputs(job.params.families), job.params.figures))
