"""Code as a part of a result's identity: its syntax tree, and the modules that it imports.

Comments, docstrings and layout are not in the tree. Nothing is imported, so nothing heavy is loaded.
"""

import ast
import hashlib
import site
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = Path(__file__).parents[1]

# These plan, move, check or report on data without deciding its values. Editing them recomputes nothing.
_PLUMBING = {"study", "store", "progress", "schema"}
# A result's `plot` method imports these, and they decide only figures.
_DRAWING = {"plots", "papers"}


class _Parsed(NamedTuple):
    digest: str
    imports: frozenset[str]  # dotted names, with leading dots if relative; some name no module


def _is_remark(node: Any) -> bool:
    return type(node) is ast.Expr and type(node.value) is ast.Constant and type(node.value.value) is str


def _spell(node: Any, words: list[str], imports: set[str]) -> None:
    """Unlike ast.dump, this gives the same words under every version of Python."""
    if type(node) is list:
        for item in node:
            if not (_is_remark(item) or type(item) is ast.Pass):
                _spell(item, words, imports)
    elif not isinstance(node, ast.AST):
        words.append(ascii(node))
    else:
        if type(node) is ast.Import:
            imports.update(alias.name for alias in node.names)
        elif type(node) is ast.ImportFrom:
            parent = "." * node.level + (f"{node.module}." if node.module else "")
            imports.update(parent + alias.name for alias in node.names)
        words.append(type(node).__name__)
        for field in node._fields:
            if field not in ("ctx", "kind") and (value := getattr(node, field)) is not None and value != []:
                words.append(field)
                _spell(value, words, imports)
        words.append(")")


@lru_cache(maxsize=1024)
def _parse(source: bytes) -> _Parsed:
    words: list[str] = []
    imports: set[str] = set()
    try:
        _spell(ast.parse(source), words, imports)
    except (SyntaxError, ValueError):  # the job that runs this code will say where
        words = [repr(source)]
    return _Parsed(hashlib.sha256(" ".join(words).encode()).hexdigest()[:16], frozenset(imports))


def code_digest(path: Path) -> str:
    return _parse(path.read_bytes()).digest


def _files_of(name: str, folders: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    """The files that importing a dotted name runs, with their modules' names."""
    parts = name.split(".")
    for folder in folders:
        for length in range(1, len(parts) + 1):
            stem = folder.joinpath(*parts[:length])
            for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
                if path.is_file():
                    yield ".".join(parts[:length]), path


def _closure(
    roots: dict[str, Path], imported_by: Callable[[str, Path], Iterable[tuple[str, Path]]]
) -> dict[str, Path]:
    found, pending = dict(roots), list(roots)
    while pending:
        name = pending.pop()
        for other, path in imported_by(name, found[name]):
            if other not in found:
                found[other] = path
                pending.append(other)
    return dict(sorted(found.items()))


def imports_of(path: Path) -> frozenset[str]:
    return _parse(path.read_bytes()).imports


@cache
def _library_imports(name: str, path: Path) -> list[tuple[str, Path]]:
    skipped = _PLUMBING if name.startswith("scripts/") or _layer(name) in _DRAWING else _PLUMBING | _DRAWING
    wanted = (
        other for other in imports_of(path) if other.startswith("isinglass.") and _layer(other) not in skipped
    )
    files = (file for other in wanted for file in _files_of(other, [PACKAGE.parent]))
    return [(module, file) for module, file in files if file.name != "__init__.py"]


def _layer(module: str) -> str:
    return module.split(".")[1]


def module_path(module: str) -> Path:
    """Where a module such as "isinglass.ising.exact" lies."""
    return PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")


@cache
def library_code(*roots: str | Path) -> dict[str, Path]:
    """Modules (by name) and scripts (by path), with every module of the library that can change their results."""
    named = [
        (f"scripts/{root.name}", root) if isinstance(root, Path) else (root, module_path(root))
        for root in roots
    ]
    return _closure(dict(named), _library_imports)


@cache
def library_digests(*roots: str | Path) -> dict[str, str]:
    return {name: code_digest(path) for name, path in library_code(*roots).items()}


@cache
def fingerprint(module: str) -> str:
    """One hash of a module and all behind it, for the caches of kernels and of walkers."""
    return hashlib.sha256(repr(library_digests(module)).encode()).hexdigest()[:16]


def users_code(file: Path) -> dict[str, Path]:
    """A user's file with the modules that it imports from beside it, or from elsewhere outside the installation."""
    installed = (sys.prefix, sys.base_prefix, site.getusersitepackages())
    elsewhere = [Path(entry) for entry in sys.path if not any(map(Path(entry).is_relative_to, installed))]

    def imported_by(module: str, path: Path) -> Iterator[tuple[str, Path]]:
        package = module.split(".") + (["__init__"] if path.name == "__init__.py" else [])
        for name in sorted(imports_of(path)):
            level = len(name) - len(name.lstrip("."))
            absolute = ".".join([*package[:-level], name[level:]]) if level else name
            if not absolute.startswith("isinglass"):
                yield from _files_of(absolute, [file.parent, *elsewhere])

    return {f"module {name}": path for name, path in _closure({file.stem: file}, imported_by).items()}
