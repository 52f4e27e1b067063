import os
import shutil

import h5py
import numpy as np
import pytest
from typer.testing import CliRunner

import isinglass as ig
from isinglass.gauge.results import Retries
from isinglass.store.hdf5 import save
from isinglass.study.cli import app

SAMPLES = "results/ising/beta0.45.h5"


def isinglass(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_init_sets_up_a_study_beside_the_users_files_and_completes_a_partial_one(tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    assert isinglass("init", tmp_path).exit_code == 0
    assert (tmp_path / "profiles/slurm/config.yaml").is_file() and (
        tmp_path / "mine.csv"
    ).read_text() == "mine"
    assert not list(tmp_path.rglob("__pycache__")) and not (tmp_path / "workflow/isinglass").exists()

    shutil.rmtree(tmp_path / "envs")
    os.utime(script := tmp_path / "workflow/scripts/train_block.py", (0, 0))
    assert isinglass("init", tmp_path).exit_code == 0
    assert (tmp_path / "envs/training.yaml").is_file()
    assert script.stat().st_mtime == 0


def test_init_writes_nothing_where_it_would_have_to_overwrite(tmp_path):
    (config := tmp_path / "config.yaml").write_text("seed: 5")
    refusal = isinglass("init", tmp_path)
    assert refusal.exit_code == 1 and "already has its own config.yaml" in refusal.stderr
    assert isinglass("init", config).exit_code == 1
    assert list(tmp_path.iterdir()) == [config] and config.read_text() == "seed: 5"


def test_show_prints_contents_parameters_and_provenance(finished):
    words = " ".join(isinglass("show", finished / SAMPLES).stdout.split())
    assert "spins int8 (sample 64, row 6, column 6) Spins, ±1" in words
    assert "beta 0.45 Inverse temperature" in words and "thermalization: 20" in words and "seed: 1" in words
    assert f"isinglass: {ig.__version__} commit: " in words and f"numpy: {np.__version__}" in words


def test_every_result_is_shown_whole_and_loads_as_the_type_that_is_shown(finished):
    kinds = set()
    for path in finished.glob("results/**/*.h5"):
        text, kind = isinglass("show", path).stdout, type(ig.load(path))
        assert f"returns it as {kind.__name__}." in text
        with h5py.File(path) as file:
            file.visit((names := []).append)
            assert all(file[name].attrs["description"] in text for name in names)
        kinds.add(kind.__name__)
    assert kinds == {"IsingSamples", "TrainedBlock", "Scores", "Layers", "Probes", "Family"}


def test_show_sends_no_control_codes_to_the_terminal(tmp_path):
    save(tmp_path / "result.h5", Retries(0, np.zeros(0)), {"file": "\x1b]0;title\x07"})
    assert r"file: \x1b]0;title\x07" in isinglass("show", tmp_path / "result.h5").stdout


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "is damaged"),
        ("overwritten", "is damaged"),
        ("text", "not an HDF5 file"),
        ("foreign", "not an Isinglass result"),
        ("newer", "newer format 3"),
        ("missing", "No such file"),
    ],
)
def test_show_refuses_a_bad_file_by_name(fault, message, finished, tmp_path):
    whole, path = (finished / SAMPLES).read_bytes(), tmp_path / "bad.h5"
    contents = {"cut": whole[:9000], "overwritten": whole[:900] + b"damage" + whole[906:], "text": b"a,b\n"}
    if fault != "missing":
        path.write_bytes(contents.get(fault, whole))
    if fault in ("foreign", "newer"):
        with h5py.File(path, "w" if fault == "foreign" else "r+") as file:
            file.attrs["format_version"] = 3
    refusal = isinglass("show", path)
    assert refusal.exit_code == 1 and refusal.stdout == ""
    assert str(path) in refusal.stderr and message in refusal.stderr
