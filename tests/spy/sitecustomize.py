"""Faults and observations for the tests, inside Snakemake and its jobs. Python imports this as it starts.

SPY_MEMORY_GB     the machine has this much memory
SPY_KILL_DURING   SIGKILL the whole run in the middle of this activity of a progress bar, or of "writing",
SPY_KILL_AFTER    but only once a file matches this pattern
SPY_CRASH_ONCE    the first job to create this file dies, as if out of memory
SPY_FILE_BYTES    a job's files cannot grow beyond this size, as on a full disk
SPY_MOVE_DURING   in this activity of a job's progress bar, or at the "start" of a job,
SPY_MOVE          rename a file, given as FROM:TO
SPY_NO_SYMLINKS   the file system has none
SPY_NOTES         on exit, each process writes its modules, and on Linux its threads and memory, into this folder
"""

import atexit
import json
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

orders = {name[4:].lower(): value for name, value in os.environ.items() if name.startswith("SPY_")}
is_job = ".snakemake/scripts" in sys.orig_argv[-1]
program = sys.orig_argv[-1].split(".")[-2] if is_job else "snakemake"


def kill_run_during(activity):
    if activity.startswith(orders["kill_during"]) and any(Path().glob(orders["kill_after"])):
        os.killpg(0, signal.SIGKILL)


def move_during(activity):
    source, target = map(Path, orders["move"].split(":"))
    if activity.startswith(orders["move_during"]) and source.exists():
        source.replace(target)


def refuse_symlink(*_arguments, **_options):
    raise PermissionError("this file system has no symbolic links")


def take_notes():
    notes = {"program": program, "modules": sorted({name.partition(".")[0] for name in sys.modules})}
    notes["threads"] = [path.read_text().strip() for path in Path("/proc/self/task").glob("*/comm")]
    # Linux's own count, since getrusage's would include the peak of the process that started this one.
    for status in Path("/proc/self").glob("status"):
        notes["peak_mb"] = int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1000
    notes["slurm_job"] = os.environ.get("SLURM_JOB_ID")
    if "numba" in sys.modules:
        notes["numba_threads"] = sys.modules["numba"].config.NUMBA_NUM_THREADS
    Path(orders["notes"], f"{os.getpid()}.json").write_text(json.dumps(notes))


if "memory_gb" in orders and not is_job:
    import psutil

    memory = psutil.virtual_memory()._replace(total=int(float(orders["memory_gb"]) * 1e9))
    psutil.virtual_memory = lambda: memory

if "kill_during" in orders and is_job:
    from tqdm import tqdm

    tqdm.update = lambda bar, _steps=1: kill_run_during(bar.desc)
    os.fsync = lambda _descriptor: kill_run_during("writing")

if "move_during" in orders and is_job:
    from tqdm import tqdm

    move_during("start")
    tqdm.update = lambda bar, _steps=1: move_during(bar.desc)

if "no_symlinks" in orders:
    os.symlink = refuse_symlink

if "crash_once" in orders and is_job:
    with suppress(FileExistsError):
        Path(orders["crash_once"]).touch(exist_ok=False)
        os.kill(os.getpid(), signal.SIGKILL)

if "file_bytes" in orders and is_job:
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(orders["file_bytes"]),) * 2)

if "notes" in orders:
    atexit.register(take_notes)
