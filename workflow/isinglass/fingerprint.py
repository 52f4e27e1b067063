"""A hash of the code behind a result: a source file and all that it imports from this package.

Snakemake does not notice edits to an imported library, nor Numba's cache edits to a callee in another
file. Imports are read from the text, so nothing heavy is loaded.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

# These move, check or describe data without changing its values. Editing them recomputes nothing.
_PLUMBING = {"__init__", "config", "files", "fingerprint", "job", "progress", "schema", "settings", "store"}
_IMPORT = re.compile(
    r"^[ \t]*(?:from (isinglass[\w.]*) import (\([^)]*\)|.*)|import (isinglass[\w.]*))", re.M
)


def source_of(module: str) -> Path:
    """Where a module such as "isinglass.ising.exact" would lie."""
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _imports(source: Path) -> frozenset[Path]:
    modules = []
    for parent, names, plain in _IMPORT.findall(source.read_text(encoding="utf-8")):
        modules += [plain or parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return frozenset(
        path for path in map(source_of, modules) if path.is_file() and path.stem not in _PLUMBING
    )


def dependencies(source: Path) -> set[Path]:
    """The file itself and every module of this package that can change what it computes."""
    found, pending = set(), {source}
    while pending:
        found |= pending
        pending = {imported for path in pending for imported in _imports(path)} - found
    return found


@cache
def fingerprint(code: str | Path) -> str:
    """Hash a module (given by name) or a script (given as a Path) together with its dependencies."""
    sources = dependencies(code if isinstance(code, Path) else source_of(code))
    texts = sorted(path.read_text(encoding="utf-8") for path in sources)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
