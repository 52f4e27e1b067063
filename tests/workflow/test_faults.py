"""What goes wrong on real machines must cost nothing but the unfinished job."""

import shutil
import signal

import h5py
import pytest
from studies import DOS_FIGURE, FIG5, FIG12, REFERENCE, Study, assert_reproduces, spying

SAMPLES = ["results/ising/beta0.1.h5", "results/ising/beta0.45.h5"]


@pytest.fixture
def study(study):
    return study.configure(**REFERENCE)


def finished_work(study):
    paths = [*study.folder.glob("results/**/*.h5"), *study.folder.glob("results/**/*.state")]
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}


def partial_files(study):
    return list(study.folder.glob("**/.*.partial"))


def test_a_run_that_is_killed_again_and_again_keeps_its_work_and_ends_like_an_unbroken_one(study, finished):
    kept = {}

    def kill(during, after, targets, unfinished):
        run = study.run(*targets, check=False, env=spying(kill_during=during, kill_after=after))
        assert run.returncode == -signal.SIGKILL, run.stdout
        assert len(list(study.folder.glob(after))) == 1 and not unfinished()
        assert kept.items() <= finished_work(study).items()
        kept.update(finished_work(study))

    def all_exist(*paths):
        return lambda: all((study.folder / path).exists() for path in paths)

    kill("sampling", "results/ising/*.h5", SAMPLES, all_exist(*SAMPLES))
    locked = study.run(*SAMPLES, check=False)
    assert locked.returncode != 0 and "--unlock" in locked.stdout
    study.run("--unlock")

    kill("writing", "results/ising/*.h5", SAMPLES, all_exist(*SAMPLES))
    assert partial_files(study)
    study.run("--unlock")

    kill("training", "results/gauge/fnn/*/block0.h5", [FIG5, FIG12], all_exist(FIG5, FIG12))
    study.run("--unlock")

    kill("density of states", "results/dos/checkpoints/*/*.state", [DOS_FIGURE], all_exist(DOS_FIGURE))
    study.run("--unlock")

    study.run(FIG5, FIG12, DOS_FIGURE)
    assert len(kept) >= 4 and kept.items() <= finished_work(study).items()
    assert not partial_files(study)
    assert_reproduces(study.folder, finished, FIG5, FIG12, DOS_FIGURE)


def test_a_failed_write_leaves_no_file_and_says_why(study):
    run = study.run(SAMPLES[0], check=False, env=spying(file_bytes=12_000))
    log = "results/logs/sample_ising/beta0.1.log"
    assert run.returncode != 0 and list((study.folder / "results/ising").glob("*")) == []
    assert "sample_ising beta=0.1 failed: OSError" in run.stdout and "File too large" in run.stdout
    assert log in run.stdout and "Traceback" in (study.folder / log).read_text()


def test_parallel_jobs_run_without_anywhere_to_cache_their_kernels(study, finished):
    # Permissions do not bind root, but nobody can make a folder inside a file.
    nowhere = {
        "NUMBA_CACHE_DIR": str(study.folder / "overlay.yaml/cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    study.run(*SAMPLES, cores=2, env=nowhere)
    assert_reproduces(study.folder, finished, *SAMPLES)


def test_results_held_open_in_h5py_can_be_read_and_replaced(tmp_path, finished):
    study = Study(shutil.copytree(finished, tmp_path / "study")).configure(**REFERENCE)
    experiment = study.folder / "results/gauge/fnn/gauges1"
    with h5py.File(experiment / "block0.h5", "r+"), h5py.File(experiment / "scores1000.h5") as scores:
        before = (experiment / "scores1000.h5").stat().st_ino
        study.run(FIG12, "--forcerun", "score_trials", "--allowed-rules", "score_trials", "draw_fig12")
        assert (experiment / "scores1000.h5").stat().st_ino != before
        assert scores["trial"][-1] == 999
    assert_reproduces(study.folder, finished, FIG12)
