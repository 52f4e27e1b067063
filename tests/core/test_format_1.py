"""Files that the first release wrote open whole. The truth is what plain h5py finds in them."""

import runpy

import h5py
import numpy as np
import pytest
from studies import FORMAT_1
from typer.testing import CliRunner

import isinglass as ig
from isinglass.study.cli import app

FILES = sorted(FORMAT_1.rglob("*.h5"))


def datasets(path):
    found = {}
    with h5py.File(path) as file:
        file.visit((names := []).append)
        for name in names:
            if isinstance(entry := file[name], h5py.Dataset):
                values = entry.asstr()[()] if entry.dtype == object else entry[()]
                found[name] = values, entry.attrs["description"]
    return found


def test_the_files_cover_every_kind():
    kinds = set()
    for path in FILES:
        with h5py.File(path) as file:
            assert file.attrs["format_version"] == 1
            file.visit((names := ["/"]).append)
            kinds |= {file[name].attrs.get("kind") for name in names}
    assert len(kinds - {None}) == 13


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FORMAT_1)))
def test_every_value_is_loaded_and_shown(path):
    result, shown = ig.load(path), CliRunner().invoke(app, ["show", str(path)]).stdout
    for name, (values, description) in datasets(path).items():
        part = result
        for step in name.split("/"):
            part = part[step] if isinstance(part, dict) else getattr(part, step)
        np.testing.assert_array_equal(part, values)
        assert description in shown


def test_trials_load_as_tables():
    folder = FORMAT_1 / "gauge/fnn/gauges1"
    stored = datasets(folder / "scores4.h5")
    for file, rows in (("scores4.h5", slice(4)), ("block1.h5", slice(2, 4))):
        trials = ig.load_trials(folder / file)
        for column in (
            "trial",
            "block",
            "accuracy",
            "final_loss",
            "wrong",
            "correlation",
            "correlation_unaligned",
        ):
            np.testing.assert_allclose(trials[column], stored[column][0][rows])


@pytest.mark.parametrize(
    ("experiment", "trial"), [("fnn/gauges1", 3), ("cnn/gauges2", 1), ("mine/gauges1", 0)]
)
def test_models_make_the_stored_predictions(experiment, trial):
    folder = FORMAT_1 / "gauge" / experiment
    build = runpy.run_path(FORMAT_1 / "mine.py")["build"] if "mine" in experiment else None
    block = {name: values for name, (values, _) in datasets(folder / f"block{trial // 2}.h5").items()}
    spins = np.concatenate([datasets(path)["test/spins"][0] for path in sorted(FORMAT_1.glob("ising/*.h5"))])
    gauged = (block["gauges"][trial % 2][block["test/gauge_index"]] * spins)[..., None].astype(np.float32)
    model = ig.load_model(folder, trial, build=build)
    np.testing.assert_array_equal(np.argmax(model(gauged), axis=1), block["prediction"][trial % 2])
