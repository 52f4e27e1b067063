"""On a laptop: the same results on any number of cores, within the machine's means, and a quiet screen."""

import itertools
import json
import re
import sys
from collections import Counter

import pytest
from studies import DOS_FIGURE, FIG5, FIG12, REFERENCE, Study, assert_reproduces, products, spying

MANY_THREADS = dict.fromkeys(["NUMBA_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"], "8")


def most_at_once(screen):
    events = re.findall(r"^(localrule|Finished jobid)", screen, re.M)
    return max(itertools.accumulate(1 if event == "localrule" else -1 for event in events))


def notes_in(folder):
    return [json.loads(path.read_text()) for path in folder.glob("*.json")]


@pytest.fixture(scope="module")
def on_four_cores(tmp_path_factory):
    """An 8 GB machine with an empty Numba cache, whose user's shell asks for many threads."""
    study = Study(tmp_path_factory.mktemp("parallel")).configure(**REFERENCE)
    env = spying(memory_gb=8, notes=study.folder) | MANY_THREADS
    run = study.run(
        FIG5, FIG12, DOS_FIGURE, cores=4, env=env | {"NUMBA_CACHE_DIR": str(study.folder / "cache")}
    )
    return study.folder, run.stdout


def test_four_cores_give_the_data_and_the_pdf_bytes_of_one(on_four_cores, finished):
    folder, screen = on_four_cores
    assert most_at_once(screen) >= 3 and most_at_once((finished / "screen.txt").read_text()) == 1
    assert list(folder.glob("cache/**/*.nbc"))
    assert_reproduces(folder, finished, FIG5, FIG12, DOS_FIGURE)


def test_another_seed_gives_other_data(study, finished):
    study.configure(**REFERENCE).configure(seed=2)
    (family,) = (str(path.relative_to(finished)) for path in finished.glob("results/dos/curves/*.h5"))
    block = "results/gauge/fnn/gauges1/block0.h5"
    study.run(block, family)
    ours, theirs = products(study.folder), products(finished)
    random = re.compile(r"spins$|^gauges$|kernel$|inputs$|ln_g$")
    compared = [(file, name) for file in ours for name in ours[file] if random.search(name)]
    assert {file for file, _ in compared} == set(ours) and len(ours) == 4
    assert [(file, name) for file, name in compared if ours[file][name] == theirs[file][name]] == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads the names of threads from /proc")
def test_each_job_keeps_to_its_one_thread(on_four_cores):
    notes = notes_in(on_four_cores[0])
    assert {job["numba_threads"] for job in notes if "numba" in job["modules"]} == {1}
    training = [job for job in notes if "tensorflow" in job["modules"]]
    assert {job["program"] for job in training} == {"train_block"}
    for job in training:
        pools = Counter(name for name in job["threads"] if name.startswith("tf_"))
        assert pools["tf_Compute"] == 1 and set(pools.values()) == {1}


@pytest.mark.parametrize("options", [[], ["--jobs", "8"]])
def test_jobs_wait_for_memory_and_one_that_wants_more_than_there_is_runs_alone(study, options):
    samples = [f"results/ising/beta{beta}.h5" for beta in study.config["ising"]["betas"]]
    screen = study.run(*samples, *options, cores=8, env=spying(memory_gb=0.4)).stdout
    assert screen.count(" mem_mb=300,") == 2 and most_at_once(screen) == 1


def test_the_users_own_memory_limit_wins(study):
    options = ["results/ising/beta0.1.h5", "--dry-run", "--resources", "mem_mb=450"]
    assert "mem_mb=450" in study.run(*options, env=spying(memory_gb=0.4)).stdout


def test_the_full_study_is_planned_without_heavy_imports_and_each_job_fits_a_laptop(study):
    (study.folder / "overlay.yaml").write_text("{}")
    plan = study.run("--dry-run", cores=8, env=spying(memory_gb=64, notes=study.folder)).stdout
    modules = {module for process in notes_in(study.folder) for module in process["modules"]}
    assert "isinglass" in modules and not modules & {"tensorflow", "keras", "numba", "matplotlib"}

    jobs = [job for job in re.split(r"^(?:local)?rule ", plan, flags=re.M)[1:] if "    output:" in job]
    assert len(jobs) > 100 and all("runtime=" in job for job in jobs)
    assert max(int(re.search(r"mem_mb=(\d+)", job)[1]) for job in jobs) <= 6000  # the cap on 8 GB


def test_the_screen_shows_jobs_but_nothing_from_tensorflow(finished):
    screen = (finished / "screen.txt").read_text()
    assert "rule train_block" in screen
    assert not re.search(r"tensorflow|onednn|cuda|absl|warning|^[IWE]\d{4} ", screen, re.I | re.M)


def test_jobs_give_the_same_bytes_under_the_users_keras_and_matplotlib_settings(study, finished):
    (home := study.folder / "keras").mkdir()
    settings = {"backend": "jax", "image_data_format": "channels_first", "floatx": "float64", "epsilon": 0.1}
    (home / "keras.json").write_text(json.dumps(settings))
    (study.folder / "matplotlibrc").write_text("text.usetex: True\nsavefig.bbox: tight\nbackend: qtagg\n")
    jupyter = "module://matplotlib_inline.backend_inline"
    env = {"KERAS_HOME": str(home), "KERAS_BACKEND": "torch", "MPLBACKEND": jupyter}
    study.configure(**REFERENCE).run(FIG12, env=env)
    assert_reproduces(study.folder, finished, FIG12)


def test_a_tilde_is_the_home_folder(study, tmp_path):
    plan = study.configure(results_dir="~/res").run(FIG12, "--dry-run", env={"HOME": str(tmp_path)}).stdout
    assert f"output: {tmp_path}/res/ising/beta0.1.h5" in plan and "~" not in plan


def test_null_on_the_command_line_switches_an_entry_off(study):
    plan = study.planned("gauge", "--config", "gauge={networks: {cnn: null}}")
    assert "draw_fig12" in plan and "draw_fig13" not in plan
