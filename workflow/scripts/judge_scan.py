from isinglass.study.job import running

with running() as job:
    from isinglass.criticality.outputs import judge_scan

    job.save(judge_scan(**job.load(), **job.parameters))
