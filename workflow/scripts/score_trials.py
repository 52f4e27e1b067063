from isinglass.gauge.scoring import score
from isinglass.study.job import running

with running() as job:
    job.save(score(job.each("blocks"), job.parameters["trials"]))
