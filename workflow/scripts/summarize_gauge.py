from isinglass.papers.gauge.summary import summarize
from isinglass.study.job import running

with running() as job:
    job.save_table(summarize(**job.load(), **job.parameters))
