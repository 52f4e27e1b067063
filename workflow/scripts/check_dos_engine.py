from pathlib import Path

from isinglass.study.job import running

with running() as job:
    from isinglass.dos.sweeps.engine_check import check_engine

    job.save(check_engine(**job.parameters, checkpoint=Path(job.hints["checkpoint"])))
