"""The Slurm profile, on a real Slurm from cluster.sh, which has no accounting and soon forgets its jobs."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from collections import namedtuple

import pytest
from studies import FIG12, REFERENCE, ROOT, Study, assert_reproduces, spying

from isinglass.study import slurm

Job = namedtuple("Job", "id state partition cpus mb minutes")


def parse(line):
    """A line of Slurm's log of completed jobs."""
    fields = dict(re.findall(r"(\w+)=(\S*)", line))
    memory = int(re.search(r"mem=(\d+)M", line)[1])
    return Job(
        fields["JobId"],
        fields["JobState"],
        fields["Partition"],
        int(fields["ProcCnt"]),
        memory,
        int(fields["TimeLimit"]),
    )


@pytest.fixture(scope="module")
def cluster():
    missing = [name for name in ("slurmctld", "slurmd", "sbatch", "munged", "ip") if not shutil.which(name)]
    if (
        missing
        or sys.platform != "linux"
        or os.geteuid() != 0
        or subprocess.run(["unshare", "--net", "--mount", "true"]).returncode
    ):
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
        env=os.environ | spying(memory_gb=0.4, crash_once=folder / "crashed", notes=folder),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return folder, [parse(line) for line in (folder / "jobs.txt").read_text().splitlines()]


def processes_of(job, folder):
    notes = [json.loads(path.read_text()) for path in folder.glob("*.json")]
    return [process for process in notes if process["slurm_job"] == job.id]


def test_the_cluster_gives_the_data_of_a_local_run(submitted, finished):
    folder, jobs = submitted
    assert [job.state for job in jobs if job.state != "FAILED"] == ["COMPLETED"] * 5
    assert_reproduces(folder, finished, FIG12)


def test_a_retry_asks_for_twice_the_memory_and_time(submitted):
    _, jobs = submitted
    (failed,) = (job for job in jobs if job.state == "FAILED")
    retry = max((job for job in jobs if job.partition == "short"), key=lambda job: job.mb)
    assert retry.mb in (2 * failed.mb - 1, 2 * failed.mb)  # each is rounded up
    assert retry.minutes in (2 * failed.minutes - 1, 2 * failed.minutes)


def test_requests_follow_the_rules_and_not_the_login_nodes_memory(submitted):
    folder, jobs = submitted
    (training,) = (job for job in jobs if job.partition == "long")
    assert training.mb > 400 and training.cpus == 1
    assert "train_block" in {process["program"] for process in processes_of(training, folder)}


def test_first_attempts_fit_with_snakemakes_own_processes(submitted):
    folder, jobs = submitted
    for job in (job for job in jobs if job.state == "COMPLETED"):
        processes = processes_of(job, folder)
        assert len(processes) >= 3 and sum(process["peak_mb"] for process in processes) < job.mb


def test_a_job_that_slurm_has_forgotten_counts_as_ended_only_if_squeue_answered(monkeypatch):
    def statuses(command, answer):
        async def query(_command, _logger):
            return answer, 0.0

        monkeypatch.setattr(slurm, "query_job_status", query)
        return asyncio.run(slurm._query(command, None))[0]

    monkeypatch.setenv("SQUEUE_ALL", "")
    listed = statuses("squeue --name run", {"1": "RUNNING"})
    assert "2" in listed and (listed["1"], listed["2"]) == ("RUNNING", "UNKNOWN")
    assert "2" not in statuses("sacct --name run", {}) and statuses("squeue", None) is None
