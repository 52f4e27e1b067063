"""envs/ against the imports. Building the environments takes conda and gigabytes, so no test does."""

import re
import sys
import tomllib

import pytest
import yaml
from studies import ROOT

from isinglass.store.code import PACKAGE, library_code

CONDA_NAMES = {"PIL": "pillow", "matplotlib": "matplotlib-base", "cycler": "matplotlib-base"}
CONDA_NAMES |= {"bs4": "beautifulsoup4"}
CONDA_NAMES |= {"llvmlite": "numba", "pydantic_core": "pydantic", "requests": "pooch"}
# Modules that a script imports by name, and the ones that every job uses but no identity counts.
BY_NAME = {"draw_figure": "papers/*/*.py", "compute_dos_curves": "dos/patterns/*.py"}
EVERY_JOB = [
    PACKAGE / "__init__.py",
    PACKAGE / "progress.py",
    PACKAGE / "schema.py",
    *PACKAGE.glob("store/*.py"),
]
RULES = "".join(path.read_text() for path in sorted(ROOT.glob("workflow/rules/*.smk")))
USES = re.findall(r'envs/(\w+)\.yaml".*?scripts/(\w+)\.py', RULES, re.S)


def bounds(requirements):
    return dict(re.match(r"([\w-]+)(.*)", requirement).groups() for requirement in requirements)


@pytest.mark.parametrize("path", sorted(ROOT.glob("envs/*.yaml")), ids=lambda path: path.stem)
def test_an_environment_has_the_bounds_of_the_package(path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    stated = bounds(project["dependencies"]) | {"python": project["requires-python"]}
    stated |= {"lazy_loader": stated["lazy-loader"], "matplotlib-base": stated["matplotlib"]}
    assert bounds(yaml.safe_load(path.read_text())["dependencies"]).items() <= stated.items()


def test_every_script_has_an_environment():
    assert {script for _, script in USES} == {path.stem for path in ROOT.glob("workflow/scripts/*.py")}


@pytest.mark.parametrize(("environment", "script"), USES)
def test_an_environment_names_all_that_its_scripts_import(environment, script):
    roots = [ROOT / f"workflow/scripts/{script}.py", *PACKAGE.glob(BY_NAME.get(script, "study/job.py"))]
    text = "\n".join(path.read_text() for root in roots + EVERY_JOB for path in library_code(root).values())
    imported = set(re.findall(r"^(?:import|from(?= \S+ import)) (\w+)", text, re.M))
    needed = {CONDA_NAMES.get(name, name) for name in imported - {*sys.stdlib_module_names, "isinglass"}}
    definition = yaml.safe_load((ROOT / f"envs/{environment}.yaml").read_text())
    assert definition["channels"] == ["conda-forge"]
    assert "numpy" in needed and needed <= set(bounds(definition["dependencies"]))
