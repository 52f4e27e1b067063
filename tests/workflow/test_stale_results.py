"""A file is current exactly when its identity is the wanted one, however it got there."""

import json
import os
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pandas as pd
import pytest
from studies import DOS_FIGURE, FIG12, FORMAT_1, NO_DOS, REFERENCE, REFERENCE_TARGETS, Study, products, spying

import isinglass as ig

FIG1, SAMPLES = "figures/fig1.pdf", "results/ising/beta0.1.h5"
RESAMPLED = {"sample_ising": 2, "draw_fig1": 1}
LONG_AGO = (10**9, 10**9)


def side(study, path=SAMPLES):
    """The lattice's side in the data, which the parameters must agree with."""
    with h5py.File(study.folder / path) as file:
        assert json.loads(file.attrs["parameters"])["size"] == file["train/spins"].shape[-1]
        return file["train/spins"].shape[-1]


def plotted_side(study, table="results/gauge/fig1.csv"):
    return pd.read_csv(study.folder / table).row.max() + 1


def everything(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".snakemake" not in path.parts)
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


@pytest.fixture
def copy(finished, tmp_path):
    """The reference study, with timestamps that make every result look older than its inputs."""
    folder = shutil.copytree(finished, tmp_path / "copy")
    for age, path in enumerate(sorted(folder.glob("results/**/*.*"), key=os.path.getmtime)):
        os.utime(path, (2 * 10**9 - age,) * 2)
    return Study(folder).configure(**REFERENCE)


@pytest.mark.parametrize("hidden_folder", [True, False])
def test_a_copy_is_current_for_its_own_config_only(copy, hidden_folder):
    if not hidden_folder:
        shutil.rmtree(copy.folder / ".snakemake")
    assert copy.planned(*REFERENCE_TARGETS) == {}
    before = everything(copy.folder.parent)
    plan = copy.configure(ising={"size": 8}).run(FIG12, "--dry-run").stdout
    assert "results/ising/beta0.1.h5 is stale: parameter size was 6 and is 8" in plan
    assert "fig12.csv is stale: " in plan and "input gauge/fnn/gauges1/scores1000.h5 changed" in plan
    assert {path for path, state in everything(copy.folder).items() if before.get(path) != state} == {
        copy.folder / "overlay.yaml"
    }
    copy.run(FIG1)
    assert side(copy) == plotted_side(copy) == 8


def test_results_alone_in_a_fresh_clone_are_only_drawn(finished, tmp_path):
    study = Study(tmp_path, own_code=True).configure(**REFERENCE)
    shutil.copytree(finished / "results", tmp_path / "elsewhere", copy_function=shutil.copy)
    study.configure(results_dir="elsewhere")
    assert study.planned(FIG12, DOS_FIGURE) == {"draw_fig12": 1, "draw_dos_separation": 1}


def test_studies_that_share_their_results_never_draw_each_others(tmp_path):
    first, second = (
        Study(tmp_path / str(size)).configure(ising={"size": size}, results_dir="../shared")
        for size in (4, 5)
    )
    for study, size in ((first, 4), (second, 5), (first, 4)):
        study.run(FIG1)
        assert (
            side(study, "../shared/ising/beta0.1.h5")
            == plotted_side(study, "../shared/gauge/fig1.csv")
            == size
        )


def test_a_restored_backup_passes_only_for_what_it_is(study):
    study.run(FIG1)
    original = products(study.folder)
    (study.folder / "results").rename(study.folder / "backup")
    study.configure(seed=2).run(FIG1)
    shutil.rmtree(study.folder / "results")
    (study.folder / "backup").rename(study.folder / "results")
    assert study.planned(FIG1) == RESAMPLED
    # The results are those of seed 1 again, but the figure is still that of seed 2.
    assert study.configure(seed=1).planned(FIG1) == {"draw_fig1": 1}
    study.run(FIG1)
    assert products(study.folder) == original


def test_what_is_current_is_not_set_off_by_a_missing_or_stale_input(copy):
    (copy.folder / SAMPLES).unlink()
    shutil.copy(FORMAT_1 / "ising/beta0.5.h5", copy.folder / "results/ising/beta0.45.h5")
    assert copy.planned(FIG12) == {}
    assert "it is in format 1" in copy.run(FIG1, "--dry-run").stdout
    copy.configure(gauge={"trials": 1001})
    assert copy.planned(FIG12) == {"sample_ising": 2, "train_block": 1, "score_trials": 1, "draw_fig12": 1}


def test_forcing_a_rule_reruns_it_and_what_follows_and_no_more(copy):
    assert copy.planned(FIG12, "--forcerun", "score_trials") == {"score_trials": 1, "draw_fig12": 1}
    (copy.folder / SAMPLES).unlink()
    assert copy.planned(FIG12, "--forceall") == {
        "sample_ising": 2,
        "train_block": 1,
        "score_trials": 1,
        "draw_fig12": 1,
    }


@pytest.mark.parametrize(
    "file", ["figures/fig12.png", "results/gauge/fig12.csv", "results/gauge/fig12.identity.json"]
)
def test_a_figure_whose_files_do_not_belong_together_is_drawn_again(copy, file):
    (copy.folder / file).write_text("[]")
    assert copy.planned(FIG12) == {"draw_fig12": 1}


def write_table(path, seed):
    inputs = np.random.default_rng(seed).normal(size=(8, 5)).round(2)
    pd.DataFrame(inputs).add_prefix("x").assign(y=["a", "b"] * 4).to_csv(path, index=False)
    os.utime(path, LONG_AGO)
    return inputs


@pytest.fixture
def own_data(study):
    write_table(study.folder / "mine.csv", 0)
    return study.configure(
        dos=NO_DOS | {"datasets": {"mine": {"file": "mine.csv", "label": "y", "clone": "real"}}}
    )


def stored_inputs(study):
    (file,) = study.folder.glob("results/dos/curves/*.h5")
    (curve,) = ig.load(file).curves.values()
    return curve.inputs


def test_data_counts_by_its_contents_even_if_it_changes_during_the_run(own_data):
    table, mine, corrected = (
        "results/dos/extra_curves.csv",
        own_data.folder / "mine.csv",
        own_data.folder / "new.csv",
    )
    first, second = write_table(mine, 0), write_table(corrected, 1)
    own_data.run(table, env=spying(move_during="density of states", move=f"{corrected}:{mine}"))
    np.testing.assert_array_equal(stored_inputs(own_data), first)
    assert "the contents of mine.csv changed" in own_data.run(table).stdout
    np.testing.assert_array_equal(stored_inputs(own_data), second)
    mine.touch()
    assert own_data.planned(table) == {}


def test_a_job_stores_nothing_if_its_input_is_not_the_planned_one(own_data):
    write_table(corrected := own_data.folder / "new.csv", 1)
    run = own_data.run(
        "figures/dos_mine.pdf", check=False, env=spying(move_during="start", move=f"{corrected}:mine.csv")
    )
    assert run.returncode != 0 and "mine.csv changed after this run was planned" in run.stdout
    assert not list(own_data.folder.glob("results/**/*.h5"))


def test_a_job_stores_nothing_if_another_study_replaced_its_input(copy):
    shutil.copy(FORMAT_1 / "ising/beta0.1.h5", copy.folder / "other.h5")
    run = copy.run(FIG1, check=False, env=spying(move_during="start", move=f"other.h5:{SAMPLES}"))
    assert f"{SAMPLES} changed after this run was planned" in run.stdout and not (copy.folder / FIG1).exists()


def test_a_network_imports_its_helper_and_an_older_file_in_its_place_counts(study):
    (nets := study.folder / "nets").mkdir()
    (nets / "mine.py").write_text(
        "from keras import Sequential, layers\nfrom helper import WIDTH\n"
        "def build(size, classes): return Sequential([layers.Flatten(), layers.Dense(WIDTH), layers.Dense(classes)])"
    )
    study.configure(gauge={"networks": {"mine": {"architecture": "nets/mine.py:build"}}})
    layers = "results/gauge/mine/layers.h5"
    for width in (3, 4):
        (nets / "helper.py").write_text(f"WIDTH = {width}")
        os.utime(nets / "helper.py", LONG_AGO)
        study.run(layers)
        assert ig.load(study.folder / layers).weights.sum() == 37 * width + (width + 1) * 2
    (nets / "helper.py").write_text("WIDTH = 4  # wide enough")
    assert study.planned(layers) == {}


def test_a_trial_left_over_from_another_seed_is_refused(study):
    folder = "results/gauge/fnn/gauges1"
    study.run(f"{folder}/block1.h5")
    study.configure(seed=2).run(f"{folder}/block0.h5")
    assert ig.load_model(study.folder / folder, 3).count_params() == 119
    with pytest.raises(ValueError, match=r"trial 4 is left over .* seed was 1 and is 2"):
        ig.load_model(study.folder / folder, 4)


def test_comments_docstrings_and_layout_recompute_nothing(finished, tmp_path):
    study = Study(shutil.copytree(finished, tmp_path / "study"), own_code=True).configure(**REFERENCE)
    for path in study.folder.glob("workflow/**/*.py"):
        path.write_text(path.read_text().replace('."""\n', ', in other words."""\n', 1) + "# a remark\n")
    subprocess.run(
        [sys.executable, "-m", "ruff", "format", "-q", "--line-length=60", study.folder], check=True
    )
    assert study.planned(*REFERENCE_TARGETS) == {}
    with (study.folder / "workflow/isinglass/seeds.py").open("a") as seeds:
        seeds.write("EDITED = True\n")
    assert "the code of isinglass.seeds changed" in study.run(FIG12, "--dry-run").stdout


def test_a_study_needs_no_symlinks_and_its_hidden_folder_may_be_one(study, tmp_path):
    (tmp_path / "scratch").mkdir()
    (study.folder / ".snakemake").symlink_to(tmp_path / "scratch")
    study.run(SAMPLES, env=spying(no_symlinks=1))
    assert study.planned(SAMPLES) == {}
    assert {path.name for path in study.folder.iterdir()} == {".snakemake", "overlay.yaml", "results"}


def test_a_dry_run_writes_nothing_outside_snakemakes_own_folder(study):
    assert study.planned(FIG12)["sample_ising"] == 2
    assert {path.name for path in study.folder.iterdir()} <= {".snakemake", "overlay.yaml"}
