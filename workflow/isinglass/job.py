"""What every script of the workflow does around its work: thread limits, the log, and a failure's cause."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from isinglass.progress import report_as_lines
from isinglass.store import load

# Snakemake limits OpenMP and BLAS, but not these.
_THREAD_LIMITS = ("NUMBA_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS")


def _keep_to_own_environment() -> None:
    """Snakemake appends its own packages to a conda job's path, where Keras would find and import them."""
    if Path(f"{sys.prefix}.yaml").exists():  # Snakemake keeps each environment's definition beside it
        sys.path[:] = [entry for entry in sys.path if Path(entry).is_relative_to(sys.prefix)]


@contextmanager
def running() -> Iterator[Any]:
    """Yield the script's `snakemake` object. Import TensorFlow inside, so that its chatter goes to the log."""
    job = sys.modules["__main__"].snakemake
    _keep_to_own_environment()
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, str(job.threads)))
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # or the first job takes all of a GPU
    label = " ".join([job.rule, *(f"{name}={value}" for name, value in job.wildcards.items() if value)])
    screen = os.fdopen(os.dup(2), "w")
    with Path(job.log[0]).open("w") as log:
        os.dup2(log.fileno(), 2)
    report_as_lines(label, screen, sys.stderr)
    try:
        yield job
    except Exception as error:
        traceback.print_exc()
        print(
            f"\n{label} failed: {type(error).__name__}: {error}\nLog: {job.log[0]}\n", file=screen, flush=True
        )
        sys.exit(1)


def load_inputs(inputs: Any) -> Any:
    """Replace each path in nested lists and dicts by its contents: a result, or a DataFrame for a CSV file."""
    if isinstance(inputs, dict):
        return {name: load_inputs(part) for name, part in inputs.items()}
    if isinstance(inputs, list):
        return [load_inputs(part) for part in inputs]
    if inputs.endswith(".csv"):
        import pandas as pd  # a third of a second that most jobs can do without

        return pd.read_csv(inputs, keep_default_na=False, na_values=[""])
    return load(inputs)
