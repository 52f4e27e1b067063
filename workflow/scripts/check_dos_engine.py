from pathlib import Path

from isinglass.job import running
from isinglass.store import save

with running() as job:
    from isinglass.dos.engine_check import check_engine

    save(
        job.output[0],
        check_engine(**job.params.check, checkpoint=Path(job.params.checkpoint)),
        job.params.check,
    )
