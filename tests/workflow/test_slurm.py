"""The Slurm profile, on a real Slurm that cluster.sh starts."""

import os
import shutil
import subprocess
import sys
from collections import namedtuple

import pytest
from studies import FIG12, REFERENCE, ROOT, Study, assert_reproduces, spying

Job = namedtuple("Job", "comment state partition cpus mb minutes")


def parse(line):
    comment, state, partition, cpus, memory, limit = line.split("|")
    return Job(comment, state, partition, int(cpus), int(memory.removesuffix("M")), int(limit.split(":")[0]))


@pytest.fixture(scope="module")
def cluster():
    missing = [name for name in ("slurmctld", "slurmd", "sbatch", "munged", "ip") if not shutil.which(name)]
    if missing or os.geteuid() != 0 or subprocess.run(["unshare", "--net", "--mount", "true"]).returncode:
        reason = "needs root, namespaces, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2"
        (pytest.fail if os.environ.get("ISINGLASS_REQUIRE_SLURM") else pytest.skip)(reason)
    return ["bash", ROOT / "tests/workflow/cluster.sh"]


@pytest.fixture(scope="module")
def submitted(cluster, tmp_path_factory):
    """Fig. 12 from a login node with little memory, where the first job to start is killed.

    The folder holds the results and the figure of another seed, all of which must be replaced.
    """
    study = Study(tmp_path_factory.mktemp("cluster") / "my study").configure(**REFERENCE)
    study.configure(seed=2).run(FIG12)
    shutil.rmtree(study.folder / ".snakemake")
    folder = study.configure(seed=1).folder
    options = [
        *("--snakefile", ROOT / "Snakefile", "--configfile", "overlay.yaml"),
        *("--profile", ROOT / "profiles/slurm", "--slurm-init-seconds-before-status-checks", "4"),
        *("--set-resources", "train_block:slurm_partition=long"),
    ]
    run = subprocess.run(
        [*cluster, folder, sys.executable, "-m", "snakemake", FIG12, *options],
        cwd=folder,
        env=os.environ | spying(memory_gb=0.4, crash_once=folder / "crashed"),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return folder, [parse(line) for line in (folder / "jobs.txt").read_text().splitlines()]


def test_the_cluster_gives_the_data_of_a_local_run(submitted, finished):
    folder, jobs = submitted
    assert [job.state for job in jobs if job.state != "FAILED"] == ["COMPLETED"] * 5
    assert_reproduces(folder, finished, FIG12)


def test_a_retry_asks_for_twice_the_memory_and_time(submitted):
    _, jobs = submitted
    (failed,) = (job for job in jobs if job.state == "FAILED")
    (retry,) = (job for job in jobs if job.comment == failed.comment and job is not failed)
    assert retry.mb in (2 * failed.mb - 1, 2 * failed.mb)  # each is rounded up
    assert retry.minutes in (2 * failed.minutes - 1, 2 * failed.minutes)


def test_requests_follow_the_rules_and_not_the_login_nodes_memory(submitted):
    _, jobs = submitted
    (training,) = (job for job in jobs if "train_block" in job.comment)
    assert training.mb > 400 and training.cpus == 1
    assert [job for job in jobs if job.partition == "long"] == [training]
