from isinglass.criticality.results import CriticalPoint
from isinglass.study.job import running

with running() as job:
    job.save_table(CriticalPoint.to_frame(job.load()["point"]))
