import dataclasses
import json
import sys
from importlib import import_module

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from studies import FORMAT_1

import isinglass as ig
from isinglass.gauge.results import Layers, Retries
from isinglass.ising.results import IsingSamples, Snapshots
from isinglass.store.code import PACKAGE
from isinglass.store.describe import describe
from isinglass.store.hdf5 import ResultFileError, load, load_identity, save
from isinglass.store.kinds import HOMES


@pytest.fixture
def path(tmp_path):
    rng = np.random.default_rng(0)
    chain = Snapshots(rng.choice(np.int8([-1, 1]), (20, 6, 6)), rng.integers(9, size=20), rng.random(20))
    save(tmp_path / "result.h5", IsingSamples(0.4, 0.7, chain, chain), {"seed": 7, "beta": 0.4})
    return tmp_path / "result.h5"


def test_every_stored_class_is_a_registered_kind():
    found = {}
    for source in (path for path in PACKAGE.rglob("*.py") if "= stored(" in path.read_text()):
        module = ".".join(source.relative_to(PACKAGE).with_suffix("").parts)
        for name, kind in vars(import_module(f"isinglass.{module}")).items():
            defined_here = dataclasses.is_dataclass(kind) and kind.__module__ == f"isinglass.{module}"
            if defined_here and any(field.metadata for field in dataclasses.fields(kind)):
                found[name] = module
    assert found == HOMES


@given(arrays(st.sampled_from(["i1", "u1", "i8", "f4", "f8", "?"]), array_shapes(min_side=0, max_dims=4)))
def test_any_array_comes_back_bit_for_bit(tmp_path_factory, array):
    path = tmp_path_factory.mktemp("arrays") / "result.h5"
    save(path, Retries(3, array), {})
    back = load(path)
    assert (type(back), back.failures, type(back.failures), back.block) == (Retries, 3, int, None)
    assert (back.first_wrong.dtype, back.first_wrong.shape) == (array.dtype, array.shape)
    assert back.first_wrong.tobytes() == array.tobytes()


def test_text_and_the_order_of_a_dict_come_back(tmp_path):
    text, parts = np.array(["5×5×3", "", "Γ"]), {"z": np.ones(1), "a": np.zeros(2)}
    save(tmp_path / "result.h5", Layers(text, text, text, parts), {})
    back = load(tmp_path / "result.h5")
    assert back.name.tolist() == text.tolist() and list(back.weights) == ["z", "a"]
    with pytest.raises(ValueError, match="'a/b' cannot name"):
        save(tmp_path / "result.h5", Layers(text, text, text, {"a/b": np.ones(1)}), {})


def test_plain_h5py_finds_descriptions_axes_and_provenance(path):
    with h5py.File(path) as file:
        spins = file["train/spins"]
        assert (spins.dtype, spins.compression, spins.attrs["description"]) == (np.int8, "gzip", "Spins, ±1")
        assert [axis.label for axis in spins.dims] == ["sample", "row", "column"]
        assert (file.attrs["format_version"], file.attrs["seed"]) == (2, 7)
        assert file.attrs["isinglass_version"] == ig.__version__ and file.attrs["commit"]
        assert json.loads(file.attrs["libraries"])["numpy"] == np.__version__
    assert load_identity(path).parameters == {"seed": 7, "beta": 0.4}


def test_damage_anywhere_is_refused_by_name(path):
    whole = path.read_bytes()
    for at in [*range(0, len(whole), 97), len(whole) - 1]:
        flipped = whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]
        for damaged in (flipped, whole[:at], whole[:at].ljust(len(whole), b"\0")):
            if damaged != whole:
                path.write_bytes(damaged)
                if len(whole) - 4 <= len(damaged) < len(whole):  # only the checksum is gone
                    assert load(path).beta == 0.4
                    continue
                with pytest.raises(ResultFileError, match=r"result\.h5 is (damaged|not an Isinglass)"):
                    load(path)


def test_a_note_or_a_data_set_added_with_h5py_is_no_damage(path):
    with h5py.File(path, "r+") as file:
        file.attrs["note"] = "for the thesis"
        file["train/overlap"], file["mine/fit"] = [0.5], [1, 2]
    assert load(path).beta == 0.4 and "overlap" in describe(path)


def test_images_open_without_pillow(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    monkeypatch.delitem(sys.modules, "isinglass.data.images", raising=False)
    assert load(FORMAT_1 / "dos/images/mnist.h5").images.shape == (2, 28, 28)


def test_a_file_cannot_choose_what_to_call(path):
    with h5py.File(path, "r+") as file:
        file.attrs["kind"] = "store.save"
    with pytest.raises(ResultFileError, match="not a kind of result"):
        load(path)
