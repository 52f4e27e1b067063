from isinglass.dos.sweeps.tables import curve_table
from isinglass.study.job import running

with running() as job:
    job.save_table(curve_table(**job.load(), **job.parameters))
