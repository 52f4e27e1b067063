"""A tiny study in a folder of its own, driven through the snakemake command as a user would."""

import copy
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from snakemake.utils import update_config

ROOT = Path(__file__).parents[1]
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
    "dos": {"download": False},
}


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
        )
        assert not check or process.returncode == 0, process.stdout
        return process

    def planned(self, *targets):
        """How many jobs of each rule a run would start."""
        table = self.run(*targets, "--dry-run").stdout.rpartition("Job stats:")[2]
        counts = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.M)}
        return {rule: count for rule, count in counts.items() if rule != "total"}
