from pathlib import Path

from isinglass.study.job import running

with running() as job:
    from isinglass.dos.sweeps.compute import prepare_family, solve_family

    problems = prepare_family(job.parameters.pop("recipes"), job.parameters["seed"], job.source)
    job.done_reading()
    job.save(
        solve_family(
            problems, checkpoints=Path(job.hints["checkpoints"]), threads=job.threads, **job.parameters
        )
    )
