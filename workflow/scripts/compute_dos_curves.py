from pathlib import Path

from isinglass.job import running
from isinglass.store import save

with running() as job:
    from isinglass.dos.compute import compute_family

    parameters = job.params.curves
    source = job.input[0] if job.input else None
    family = compute_family(
        **parameters, source=source, checkpoints=Path(job.params.checkpoints), threads=job.threads
    )
    save(job.output[0], family, parameters)
