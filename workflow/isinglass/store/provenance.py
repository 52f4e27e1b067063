"""Which software wrote a result. It is recorded for the reader, and decides nothing."""

import json
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions

import h5py

from isinglass import __version__
from isinglass.store.code import PACKAGE

_LIBRARIES = ("numpy", "scipy", "h5py", "numba", "tensorflow", "keras", "PIL")
_DESCRIBE = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]


def provenance() -> dict[str, str]:
    used = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    libraries = {"python": sys.version.split()[0], "hdf5": h5py.version.hdf5_version, **used}
    return {"isinglass_version": __version__, "commit": _commit(), "libraries": json.dumps(libraries)}


@cache
def _commit() -> str:
    """The commit of a checkout, or the one that pip recorded for an install from git."""
    for installed in distributions(name="isinglass", path=[str(PACKAGE.parent)]):
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id", "unknown")
    # A study's own repository may enclose an installed package, so only the checkout's root is asked.
    if (PACKAGE.parents[1] / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            return subprocess.check_output(
                _DESCRIBE, cwd=PACKAGE, text=True, stderr=subprocess.DEVNULL
            ).strip()
    return "unknown"
