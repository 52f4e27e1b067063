from isinglass.gauge.controls import score_controls
from isinglass.study.job import running

with running() as job:
    job.save_table(score_controls(**job.load(), **job.parameters))
