"""Imports run one way, and the public names are there for editors and type checkers."""

import ast
import inspect
import subprocess
import sys

import isinglass as ig
from isinglass.store.code import PACKAGE

# A module may import from its own part of the package, and from the rows below its own.
LAYERS = [
    {"study"},
    {"papers"},
    {"plots"},
    {"criticality"},
    {"gauge", "dos"},
    {"data"},
    {"ising"},
    {"kernels", "estimates"},
    {"store", "seeds", "progress", "schema"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def imported_parts(node):
    if isinstance(node, ast.FunctionDef) and node.name == "plot":  # the one lazy import upward
        return {part for child in node.body for part in imported_parts(child)} - {"plots"}
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute, so that identities can follow them"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        names = [(prefix + alias.name).split(".") for alias in node.names]
        return {name[1] for name in names if name[0] == "isinglass"} - {"__version__"}
    return {part for child in ast.iter_child_nodes(node) for part in imported_parts(child)}


def test_imports_run_one_way():
    edges = {
        (path.relative_to(PACKAGE), part)
        for path in PACKAGE.rglob("*.py")
        for part in imported_parts(ast.parse(path.read_bytes()))
    }
    assert len(edges) > 100
    upward = [
        f"{path} imports {part}"
        for path, part in edges
        if (own := path.parts[0].removesuffix(".py")) != part and DEPTH[part] <= DEPTH[own]
    ]
    assert upward == []


def test_every_public_name_resolves_and_none_is_loaded_before_its_use():
    assert {"sample_ising", "load", "DensityOfStates"} < set(ig.__all__)
    assert [name for name in ig.__all__ if getattr(ig, name).__name__ != name] == []
    code = "import sys, isinglass; print({'numpy', 'numba', 'tensorflow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_mypy_knows_the_public_names(tmp_path):
    (script := tmp_path / "use.py").write_text(
        "import isinglass as ig\nig.bayes_accuracy('64', [0.1])\nig.lod\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages", script]
    report = subprocess.run(command, cwd=PACKAGE.parents[1], capture_output=True, text=True).stdout
    assert 'incompatible type "str"; expected "int"' in report and 'no attribute "lod"' in report


def test_help_shows_types_as_they_are_written():
    signatures = {name: str(inspect.signature(getattr(ig, name))) for name in ig.__all__}
    assert [name for name, signature in signatures.items() if "numpy." in signature] == []
