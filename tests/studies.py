"""A tiny study in a folder of its own, driven through the snakemake command as a user would."""

import copy
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import yaml
from snakemake.utils import update_config

from isinglass.papers.dos.catalogue import FIGURES

ROOT = Path(__file__).parents[1]
FORMAT_1 = ROOT / "tests/fixtures/format1"
NO_DOS = dict.fromkeys(FIGURES)
TINY = {
    "ising": {
        "size": 6,
        "betas": [0.1, 0.5],
        "thermalization": 20,
        "interval": 2,
        "train_samples": 64,
        "test_samples": 16,
    },
    "gauge": {
        "trials": 4,
        "networks": {
            "fnn": {"epochs": 2, "batch_size": 32, "block_size": 4},
            "cnn": {"epochs": 2, "batch_size": 32, "block_size": 4},
            "fnn_tuned": None,
            "pooled": None,
        },
    },
    "criticality": None,
    "dos": {"download": False},
}


# On top of TINY, the study that is built once and that other ways of running must reproduce. It has the
# default's file names, for the sake of the docs' examples.
REFERENCE = {
    "ising": {"betas": [0.1, 0.45]},
    "gauge": {"trials": 1000, "networks": {"fnn": {"block_size": 1000}, "cnn": None}},
    "dos": {
        **NO_DOS,
        "separation": {"features": 11, "patterns": 12, "separation": [0, 0.5, 1], "ones": 6, "draws": 1},
    },
}
FIG5, FIG12, DOS_FIGURE = "figures/fig5.pdf", "figures/fig12.pdf", "figures/dos_separation.pdf"
REFERENCE_TARGETS = [FIG5, FIG12, DOS_FIGURE, "figures/gauge_test.pdf", "results/gauge/summary.csv", "dos"]


def spying(**orders):
    """An environment in which every Python process obeys tests/spy/sitecustomize.py."""
    orders = {f"SPY_{name.upper()}": str(value) for name, value in orders.items()}
    return {"PYTHONPATH": str(ROOT / "tests/spy"), **orders}


def stored_data(path):
    """Every data set's shape, type and exact bytes, by plain h5py."""
    data = {}

    def collect(name, entry):
        if isinstance(entry, h5py.Dataset):
            values = np.asarray(entry[()], dtype=bytes if entry.dtype == object else None)
            data[name] = (values.shape, values.dtype.str, values.tobytes())

    with h5py.File(path, locking=False) as file:
        file.visititems(collect)
    return data


def products(folder):
    """The contents of a study's results, tables and figures, by relative path."""
    paths = [*folder.glob("results/**/*.h5"), *folder.glob("results/**/*.csv"), *folder.glob("figures/*")]
    return {
        str(path.relative_to(folder)): stored_data(path) if path.suffix == ".h5" else path.read_bytes()
        for path in paths
    }


def assert_reproduces(folder, reference, *targets):
    """The targets were built, and they and all else in `folder` are just as in the reference study."""
    ours, theirs = products(folder), products(reference)
    assert set(targets) <= set(ours)
    assert [name for name in ours if ours[name] != theirs[name]] == []


class Study:
    """Runs the repository's workflow in `folder`. With own_code, on a copy that a test may edit."""

    def __init__(self, folder, own_code=False):
        self.folder, self.root = folder, folder if own_code else ROOT
        self.config = {}
        folder.mkdir(parents=True, exist_ok=True)
        if own_code:
            for name in ("workflow", "envs", "profiles"):
                shutil.copytree(ROOT / name, folder / name)
            for name in ("Snakefile", "config.yaml"):
                shutil.copy(ROOT / name, folder)
        self.configure(**TINY)

    def configure(self, **changes):
        """Merge changes into the overlay, as another --configfile would."""
        update_config(self.config, copy.deepcopy(changes))
        (self.folder / "overlay.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))
        return self

    def command(self, *arguments, cores=1):
        options = ["--snakefile", self.root / "Snakefile", "--configfile", "overlay.yaml", "--cores", cores]
        return [sys.executable, "-m", "snakemake", *map(str, [*options, *arguments])]

    def run(self, *arguments, cores=1, check=True, env=None):
        """Returns the finished process, with both of its streams in `stdout`."""
        process = subprocess.run(
            self.command(*arguments, cores=cores),
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            start_new_session=True,  # a run may be killed as a whole
        )
        assert not check or process.returncode == 0, process.stdout
        return process

    def planned(self, *targets):
        """How many jobs of each rule a run would start."""
        table = self.run(*targets, "--dry-run").stdout.rpartition("Job stats:")[2]
        counts = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.M)}
        return {rule: count for rule, count in counts.items() if rule != "total"}
