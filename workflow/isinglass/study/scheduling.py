"""Makes Snakemake run exactly the tasks that are not current, within the machine's memory.

Snakemake has no public way to be told that a file is stale. This module alone reaches for the sets that
--forcerun fills, and pyproject.toml bounds Snakemake to the versions on which that is tested.
"""

import math
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from snakemake.io import ancient
from snakemake.logging import logger

from isinglass.store.code import library_code
from isinglass.study.machine import memory_for_jobs_mb
from isinglass.study.tasks import ConfigError, Task, mapped

_SNAKEMAKE_MB = 300


def refuse(*problems: str) -> NoReturn:
    """Stop before any job, without a traceback. Each problem begins with its key."""
    sys.exit("\n  ".join(["Error in the config:", *problems]))


class Scheduler:
    def __init__(self, workflow: Any, planning_mb: float) -> None:
        """`planning_mb` is what reading the config takes, beyond Snakemake itself."""
        self._workflow, self._planning_mb = workflow, planning_mb
        self._requested: dict[Task, bool] = {}
        self._marked: set[str] = set()  # stale files, as against those that the user forces

    @cached_property
    def on_cluster(self) -> bool:
        """Known only once the graph is being built. A dry run has no executor, but a cluster's has --jobs."""
        workflow = self._workflow
        return (
            workflow.remote_exec
            or workflow.non_local_exec
            or (workflow.dryrun and workflow.nodes is not None)
        )

    def request_mb(self, task: Task) -> float:
        """On a cluster, a job runs inside two Snakemake processes of its own, which first read the config."""
        own = task.needs().mem_mb
        return max(own, self._planning_mb) + _SNAKEMAKE_MB if self.on_cluster else own

    def inputs_of(self, task: Task) -> list[Any]:
        # Local jobs share this machine's memory. A cap in the default profile would also clamp cluster requests.
        if not self.on_cluster and "mem_mb" not in self._workflow.global_resources:
            self._workflow.register_resource("mem_mb", memory_for_jobs_mb())
        if task.is_current and not self._is_requested(task):
            # Nothing upstream may set it off, yet what is there stays in the graph, for --report and --dag.
            return [ancient(str(each.path)) for each in task.upstream if each.is_current]
        forced = self._workflow.dag.forcefiles
        unmarked = set(map(str, task.files.all)) - forced
        if not task.is_current and unmarked and any(map(Path.exists, task.files.all)):
            self._marked |= unmarked
            forced.update(unmarked)
            logger.info(f"{task.path} is stale: {task.why_stale()}")
        return [*(str(each.path) for each in task.upstream), *map(ancient, map(str, task.sources.values()))]

    def _is_requested(self, task: Task) -> bool:
        """Whether the user forces this task, or one that it depends on, to run."""
        if task not in self._requested:
            dag = self._workflow.dag
            self._requested[task] = (
                any(rule.name == task.rule for rule in dag.forcerules)
                or not dag.forcefiles.isdisjoint(set(map(str, task.files.all)) - self._marked)
                or any(map(self._is_requested, task.upstream))
            )
        return self._requested[task]


class Jobs:
    """A rule's inputs, resources and orders. `task_of` takes the rule's wildcards, in the order of its path."""

    def __init__(self, scheduler: Scheduler, task_of: Callable[..., Task]) -> None:
        self._scheduler, self._task_of = scheduler, task_of

    def _task(self, wildcards: Any) -> Task:
        try:
            task = self._task_of(*wildcards)
            if not task.is_current:
                task.needs()  # reads a user's data file, and so refuses a bad one before any job
            return task
        except ConfigError as error:
            refuse(str(error))

    def inputs(self, wildcards: Any) -> list[Any]:
        return self._scheduler.inputs_of(self._task(wildcards))

    def threads(self, wildcards: Any) -> int:
        return self._task(wildcards).needs().threads

    def mem_mb(self, wildcards: Any, attempt: int) -> int:
        return math.ceil(self._scheduler.request_mb(self._task(wildcards)) * attempt)

    def runtime(self, wildcards: Any, attempt: int) -> int:
        return math.ceil(self._task(wildcards).needs().minutes * attempt)

    def order(self, wildcards: Any) -> dict[str, Any]:
        """What study.job.Job is told, in plain values."""
        task = self._task(wildcards)
        return {
            "identity": task.identity.parts,
            "products": list(map(str, task.files.products)),
            "inputs": mapped(lambda each: (str(each.path), each.identity.digest), task.inputs),
            "sources": {name: str(path) for name, path in task.sources.items()},
            "code": {name: str(path) for name, path in library_code(*task.code).items()},
            "hints": task.hints,
        }
