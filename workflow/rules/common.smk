# The validated config, and what all rules share.

import math
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from isinglass.config import Study
from isinglass.fingerprint import PACKAGE, fingerprint
from isinglass.machine import memory_for_jobs_mb
from isinglass.schema import explain


def refuse(*problems):
    """Stop before any job, without a traceback. Each problem begins with its key."""
    sys.exit("\n  ".join(["Error in the config:", *problems]))


try:
    study = Study.model_validate(config)
except ValidationError as error:
    refuse(*explain(error))

RESULTS = Path(study.results_dir)
FIGURES = Path(study.figures_dir)
LOGS = RESULTS / "logs"
BEYOND = "Beyond the papers"  # a category of the report

# A conda environment holds the dependencies but not the library, and Snakemake clears PYTHONPATH for it.
if PACKAGE.parent == Path(workflow.basedir, "workflow"):
    library = shlex.quote(str(PACKAGE.parent))
    shell.prefix("set -euo pipefail; export PYTHONPATH={library}${{PYTHONPATH:+:$PYTHONPATH}}; ")

# Snakemake pastes the interpreter's path into its jobs' shell commands as it is, spaces and all.
if Path(sys.executable).exists():  # else it is quoted already
    sys.executable = shlex.quote(sys.executable)

# Without its record of a file's parameters, Snakemake takes the file to be up to date whatever the config
# says. People delete .snakemake/ to clear locks, so the records live beside it.
Path(".provenance").mkdir(exist_ok=True)
Path(".snakemake/incomplete").mkdir(parents=True, exist_ok=True)  # or Snakemake migrates the records
with suppress(FileExistsError):
    Path(".snakemake/metadata").symlink_to("../.provenance")

# Local jobs share this machine's memory. A cap in the default profile would also clamp cluster requests.
if workflow.nodes is None and not workflow.remote_exec and "mem_mb" not in workflow.global_resources:
    workflow.register_resource("mem_mb", memory_for_jobs_mb())


def code_of(script):
    """A hash of a script and the library modules behind it, so that editing them reruns just this rule."""
    return fingerprint(Path(workflow.basedir, "workflow", "scripts", script))


def more_on_retry(need):
    """A resource from a number, or a function of the wildcards, multiplied by the attempt's number."""
    return lambda wildcards, attempt: math.ceil((need(wildcards) if callable(need) else need) * attempt)


@dataclass
class Drawing:
    """A figure for figures.smk to build, by calling `function(**inputs, **parameters)` for a Plot.

    An input is a path, or a list or dict of inputs. The function gets .h5 files as results and .csv
    files as DataFrames. The caption is workflow/report/CAPTION.rst, by default named after the figure.
    """

    function: str  # "module:function", within isinglass.figures
    table: Path
    category: str
    inputs: dict = field(default_factory=dict)
    parameters: dict = field(default_factory=dict)
    caption: str | None = None
    mem_mb: float = 500


DRAWINGS = {}


def add_figure(name, drawing):
    """Declare figures/NAME.pdf, .png and .svg. Returns the PDF's path, for a named target to ask for."""
    DRAWINGS[name] = drawing
    return FIGURES / f"{name}.pdf"


def paths_in(inputs):
    """The distinct paths of nested inputs, in order."""
    if isinstance(inputs, dict | list):
        parts = inputs.values() if isinstance(inputs, dict) else inputs
        return list(dict.fromkeys(path for part in parts for path in paths_in(part)))
    return [str(inputs)]


def as_text(inputs):
    """Nested inputs with their paths as strings, which can be a rule's params."""
    if isinstance(inputs, dict):
        return {name: as_text(part) for name, part in inputs.items()}
    return [as_text(part) for part in inputs] if isinstance(inputs, list) else str(inputs)
