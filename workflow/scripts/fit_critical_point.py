from isinglass.criticality.scaling import critical_point_from
from isinglass.study.job import running

with running() as job:
    job.save(critical_point_from(**job.load()))
