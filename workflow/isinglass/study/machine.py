"""How much memory the jobs of a local run may share."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

_SHARE_FOR_JOBS = 0.75  # the rest is for the system, Snakemake and the user's other programs


def _control_group_limits(root: Path) -> Iterator[int]:
    """In a container or a batch allocation, Linux ends a process well before the machine's memory is full."""
    with suppress(OSError):  # not Linux
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            name = "memory.limit_in_bytes" if controllers else "memory.max"  # versions 1 and 2
            own = PurePosixPath(group.lstrip("/"))
            for folder in (own, *own.parents):
                with suppress(OSError, ValueError):  # no such file, or "max"
                    yield int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())


def memory_for_jobs_mb(root: Path = Path("/")) -> int:
    return int(_SHARE_FOR_JOBS * min([psutil.virtual_memory().total, *_control_group_limits(root)]) / 1e6)
