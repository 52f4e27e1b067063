"""The package as a user gets it, in a new environment whose path has a space."""

import os
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import distributions

import h5py
import pytest
from studies import FIG12, REFERENCE, ROOT, Study, assert_reproduces

from isinglass.study.scaffold import set_up_study

UV = os.environ.get("UV") or shutil.which("uv")
pytestmark = pytest.mark.skipif(UV is None, reason="needs uv, to build and install the package")


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Home:
    """A folder with an activated virtual environment."""

    def __init__(self, folder):
        self.folder = folder
        self.variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.variables["PATH"] = f"{folder / 'venv/bin'}{os.pathsep}{os.environ['PATH']}"
        self.variables["VIRTUAL_ENV"] = str(folder / "venv")
        self.run(UV, "venv", "venv", "--python", sys.executable)

    def run(self, *command, inside="."):
        done = subprocess.run(
            command, cwd=self.folder / inside, env=self.variables, capture_output=True, text=True, timeout=900
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("my home"))
    home.run(UV, "build", ROOT, "--out-dir", "dist")
    # The versions under test: they give the same data, and uv has them in its cache.
    versions = {f"{package.name}=={package.version}" for package in distributions()}
    (home.folder / "versions.txt").write_text("\n".join(versions))
    return home


@pytest.fixture(scope="module")
def checkouts_study(tmp_path_factory):
    """What `init` writes from an editable install."""
    set_up_study(folder := tmp_path_factory.mktemp("editable"))
    return files_in(folder)


def install(home, requirement):
    home.run(UV, "pip", "install", requirement, "--constraint=versions.txt", "--reinstall-package=isinglass")


def test_a_study_from_the_wheel_builds_what_the_checkout_does(home, checkouts_study, finished):
    install(home, *home.folder.glob("dist/*.whl"))
    home.run("isinglass", "init", "my study")
    folder = home.folder / "my study"
    assert files_in(folder) == checkouts_study

    Study(folder).configure(**REFERENCE)
    home.run("snakemake", "--cores", "8", FIG12, "--configfile", "overlay.yaml", inside=folder)
    assert_reproduces(folder, finished, FIG12)
    assert "beta: 0.45" in home.run("isinglass", "show", "results/ising/beta0.45.h5", inside=folder)


def test_an_install_from_git_sets_up_the_same_study_and_records_its_commit(home, checkouts_study):
    with tarfile.open(*home.folder.glob("dist/*.tar.gz")) as sources:
        sources.extractall(home.folder / "sources", filter="data")
    (repository,) = (home.folder / "sources").iterdir()
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-C", repository]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Sources"]):
        home.run(*git, *step)
    install(home, f"git+{repository.as_uri()}")

    home.run("isinglass", "init", "from git")
    folder = home.folder / "from git"
    assert files_in(folder) == checkouts_study
    Study(folder)
    home.run(
        "snakemake", "--cores", "1", "results/ising/beta0.1.h5", "--configfile=overlay.yaml", inside=folder
    )
    with h5py.File(folder / "results/ising/beta0.1.h5") as file:
        assert file.attrs["commit"] == home.run(*git, "rev-parse", "HEAD").strip()
