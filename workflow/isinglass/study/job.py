"""What every script of the workflow does around its work: thread limits, the log, and honest identities."""

import gc
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from isinglass.progress import report_as_lines
from isinglass.store.files import write_csv
from isinglass.store.hdf5 import load, write_result
from isinglass.store.identity import Identity, source_digest
from isinglass.store.records import write_record
from isinglass.study.tasks import Files, leaves, mapped

if TYPE_CHECKING:
    import pandas as pd

# Snakemake limits OpenMP and BLAS, but not these.
_THREAD_LIMITS = ("NUMBA_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS")
# At Python's own pace, searching the libraries' objects for cycles takes a third of the time to import them.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _keep_to_own_environment() -> None:
    """Snakemake appends its own packages to a conda job's path, where Keras would find and import them."""
    if Path(f"{sys.prefix}.yaml").exists():  # Snakemake keeps each environment's definition beside it
        sys.path[:] = [entry for entry in sys.path if Path(entry).is_relative_to(sys.prefix)]


def _ignore_users_settings(empty_folder: str) -> None:
    """A notebook or a shell may have set up Keras and Matplotlib for other work."""
    for name in [name for name in os.environ if name.startswith("KERAS_")]:
        del os.environ[name]
    os.environ.update(KERAS_HOME=empty_folder, MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)


class Job:
    """A task as its script sees it. Nothing is stored unless all that was read is what the identity says."""

    def __init__(self, order: Mapping[str, Any], threads: int) -> None:
        self._order, self._identity = order, Identity(**order["identity"])
        self._files, self._reading = Files(tuple(map(Path, order["products"]))), True
        self.parameters, self.hints, self.threads = dict(self._identity.parameters), order["hints"], threads
        _confirm_files(order["code"], self._identity.code)
        self._confirm_inputs()

    @property
    def source(self) -> str | None:
        """The path of the job's only input, be it a result or a user's file."""
        paths = [*(path for path, _ in leaves(self._order["inputs"])), *self._order["sources"].values()]
        return paths[0] if paths else None

    def load(self) -> dict[str, Any]:
        """The inputs as the plan nests them: results, and DataFrames for tables."""
        return mapped(lambda entry: _read(entry[0]), self._order["inputs"])

    def each(self, name: str) -> Iterator[Any]:
        """A list of inputs, one at a time."""
        return (_read(path) for path, _ in self._order["inputs"][name])

    def done_reading(self) -> None:
        """From here on an input may change: the result is then stale, but true to its identity."""
        if self._reading:
            self._confirm_inputs()
        self._reading = False

    def save(self, *results: Any) -> None:
        self.done_reading()
        for path, result in zip(self._files.products, results, strict=True):
            write_result(path, result, self._identity)

    def save_table(self, table: "pd.DataFrame", draw: Callable[[list[Path]], None] | None = None) -> None:
        """`draw` writes the figure that the table belongs to."""
        self.done_reading()
        (path, *pictures), record = self._files.products, self._files.record
        assert record is not None
        if draw:
            draw(pictures)
        write_csv(path, table)
        write_record(record, self._identity, self._files.products)

    def _confirm_inputs(self) -> None:
        _confirm_files(self._order["sources"], self._identity.sources)
        for path, digest in leaves(self._order["inputs"]):
            if Files((Path(path),)).stored_digest() != digest:
                raise _changed(path)


def _confirm_files(paths: Mapping[str, str], digests: Mapping[str, str]) -> None:
    for name, path in paths.items():
        if source_digest(Path(path)) != digests[name]:
            raise _changed(path)


def _changed(path: str) -> RuntimeError:
    return RuntimeError(
        f"{path} changed after this run was planned, so nothing was stored; run the command again"
    )


def _read(path: str) -> Any:
    if not path.endswith(".csv"):
        return load(path)
    import pandas as pd  # a third of a second that most jobs can do without

    return pd.read_csv(path, keep_default_na=False, na_values=[""])


@contextmanager
def running() -> Iterator[Job]:
    """Import TensorFlow and Matplotlib inside, where they find the job's settings and its log."""
    job = sys.modules["__main__"].snakemake
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _keep_to_own_environment()
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, str(job.threads)))
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # or the first job takes all of a GPU
    label = " ".join([job.rule, *(f"{name}={value}" for name, value in job.wildcards.items() if value)])
    screen = os.fdopen(os.dup(2), "w")
    with Path(job.log[0]).open("w") as log:
        os.dup2(log.fileno(), 2)
    report_as_lines(label, screen, sys.stderr)
    try:
        with TemporaryDirectory() as folder:
            _ignore_users_settings(folder)
            yield Job(job.params.order, job.threads)
    except Exception as error:
        traceback.print_exc()
        print(
            f"\n{label} failed: {type(error).__name__}: {error}\nLog: {job.log[0]}\n", file=screen, flush=True
        )
        sys.exit(1)
    gc.freeze()  # or Python would search them all again as it exits
