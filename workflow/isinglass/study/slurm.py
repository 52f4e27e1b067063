"""Lets Snakemake see the end of a Slurm job that `squeue` has already forgotten.

Slurm drops a job MinJobAge seconds after it ends, and the executor, which asks ever more seldom, would wait
for it for ever. Its other way, `sacct`, fails on clusters without accounting. The executor has no setting
for this, so pyproject.toml bounds it to the versions on which this is tested.
"""

import math
import os
from typing import Any

import snakemake_executor_plugin_slurm as executor
from snakemake_executor_plugin_slurm.job_status_query import query_job_status


class _Statuses(dict[str, str]):
    """The executor judges a job of unknown status by its files, which exist only if it ended well."""

    def __contains__(self, _job: object) -> bool:
        return True

    def __missing__(self, _job: str) -> str:
        return "UNKNOWN"


async def _query(command: str, logger: Any) -> tuple[dict[str, str] | None, float | None]:
    os.environ["SQUEUE_ALL"] = "1"  # or a job in a hidden partition would look forgotten
    statuses, seconds = await query_job_status(command, logger)
    return _Statuses(statuses) if statuses is not None and command.startswith("squeue") else statuses, seconds


def notice_forgotten_jobs() -> None:
    executor.query_job_status = _query
    executor.get_min_job_age = lambda: math.inf  # no age is too short now, so it need not fall back on sacct
