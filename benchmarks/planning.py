"""Dry runs over finished studies. Planning reads only identities, so the results here hold nothing else."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import measure
import yaml
from snakemake.utils import update_config

from isinglass.estimates import Estimate
from isinglass.store.hdf5 import write_result
from isinglass.store.records import write_record
from isinglass.study.config import Study
from isinglass.study.plan import Plan
from isinglass.study.tasks import Task

ROOT = Path(__file__).parents[1]


def pretend_to_finish(task: Task) -> None:
    if task.path.exists():
        return
    for upstream in task.upstream:
        pretend_to_finish(upstream)
    if task.files.record is None:
        write_result(task.path, Estimate(0.0, 0.0), task.identity)
        return
    for path in task.files.products:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(300_000))  # as large as a figure, since its checksum is read
    write_record(task.files.record, task.identity, task.files.products)


def dry_run(study: str, overlay: dict) -> None:
    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    update_config(config, overlay)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("overlay.json").write_text(json.dumps(overlay))
        plan = Plan(Study(**config), ROOT)
        wanted = {path.stem for paths in plan.targets.values() for path in paths}
        figures = map(plan.layout.figure, wanted & set(plan.layout.drawings))
        for task in (
            *figures,
            plan.gauge.summary(),
            plan.criticality.summary(),
            plan.dos.table("curves"),
            plan.dos.table("extra_curves"),
        ):
            pretend_to_finish(task)
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "-n",
            "-s",
            ROOT / "Snakefile",
            "--configfile=overlay.json",
        ]
        before = os.times()
        screen = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        after = os.times()
        assert "Nothing to be done" in screen, screen
        seconds = after.children_user + after.children_system - before.children_user - before.children_system
        measure.print_row(study, f"{len(list(Path().glob('results/**/block*.h5'))):,}", f"{seconds:.1f}")


if __name__ == "__main__":
    measure.print_header("Dry run of `all`", "Blocks", "CPU seconds")
    dry_run("The default study", {})
    dry_run(
        "With many small blocks", {"gauge": {"networks": {"fnn_tuned": {"trials": 5000, "block_size": 1}}}}
    )
