import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse

import isinglass as ig
from isinglass.data import columns

INPUTS = np.array([[5.1, -3.5], [4.9, 3.25], [7.0, 0.2]])
LABELS = ["rosé", "wild iris", "rosé"]


def write_arrays(path, **contents):
    if path.suffix == ".npz":
        np.savez(path, **contents)
        return path
    if path.suffix == ".mat":
        scipy.io.savemat(path, contents)
        return path
    with h5py.File(path, "w") as file:
        for name, values in contents.items():
            file[name] = values
    return path


@pytest.fixture(params=["mine.npz", "mine.h5", "mine.mat"])
def archive(request, tmp_path):
    return tmp_path / request.param


@pytest.mark.parametrize(
    "features",
    [
        {"x": INPUTS},
        {"x": INPUTS.T},
        {"x": INPUTS[:, None, :]},
        {"index": [0, 1, 2], "a": INPUTS[:, 0], "b": INPUTS[:, 1]},
    ],
    ids=["matrix", "transposed", "images", "columns"],
)
def test_arrays_give_the_same_as_a_table(archive, features):
    inputs, labels = ig.load_dataset(write_arrays(archive, y=LABELS, **features), label="y")
    np.testing.assert_array_equal(inputs, INPUTS)
    assert labels.tolist() == LABELS


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ({"x": INPUTS, "z": LABELS}, "no column or array is named 'y'"),
        ({"x": INPUTS[:2], "y": LABELS}, r"3 labels, but .* \(2, 2\)"),
        ({"x": INPUTS, "x_test": INPUTS, "y": LABELS}, "name their array with `features`"),
        ({"x": np.where(INPUTS == 7, np.nan, INPUTS), "y": LABELS}, "row 3, array x.0. .* missing"),
        ({"x": ["aa", "bb", "cc"], "y": LABELS}, "nor a number"),
        ({"x": INPUTS, "y": np.ones((3, 3))}, "one label for each pattern"),
        ({"x": INPUTS, "y": [0, np.nan, 1]}, "row 2, array y .* missing"),
    ],
)
def test_faulty_arrays_are_refused(archive, contents, cause):
    with pytest.raises(ValueError, match=cause):
        ig.load_dataset(write_arrays(archive, **contents), label="y")


def test_a_truncated_archive_is_refused(archive):
    archive.write_bytes(write_arrays(archive, x=INPUTS, y=LABELS).read_bytes()[:200])
    with pytest.raises(ValueError, match="damaged"):
        ig.load_dataset(archive, label="y")


def test_pickled_arrays_are_never_unpickled(tmp_path):
    path = write_arrays(tmp_path / "mine.npz", x=INPUTS, y=np.array(LABELS, dtype=object))
    with pytest.raises(ValueError, match=r"astype\(str\)"):
        ig.load_dataset(path, label="y")


@pytest.mark.parametrize("limit", ["MAX_VALUES", "MAX_BYTES"])
def test_arrays_past_the_limits_are_refused(archive, monkeypatch, limit):
    monkeypatch.setattr(columns, limit, 5)
    with pytest.raises(ValueError, match="the limit is 5"):
        ig.load_dataset(write_arrays(archive, x=INPUTS, y=LABELS), label="y")


@pytest.mark.parametrize(
    "hot", [np.eye(4)[[2, 0, 2]], np.eye(4, dtype=bool)[[2, 0, 2]].T, 2 * np.eye(3)[[2, 0, 2]] - 1]
)
def test_one_hot_labels_are_the_numbers_of_their_classes(archive, hot):
    assert ig.load_dataset(write_arrays(archive, x=INPUTS, y=hot), "y")[1].tolist() == [2, 0, 2]


@pytest.mark.parametrize("labels", [["left", "nan", "right"], ["left", "?", "right"], [0, np.nan, 1]])
def test_a_missing_label_is_dropped_with_its_pattern(archive, labels):
    with pytest.warns(UserWarning, match="dropped 1 "):
        inputs, kept = ig.load_dataset(write_arrays(archive, x=INPUTS, y=labels), "y", missing="drop")
    assert (inputs.tolist(), kept.tolist()) == (INPUTS[::2].tolist(), labels[::2])


def test_big_endian_arrays_are_read(archive):
    path = write_arrays(archive, x=INPUTS.astype(">f8"), y=np.array([0, 1, 0], ">i4"))
    assert [array.tolist() for array in ig.load_dataset(path, "y")] == [INPUTS.tolist(), [0, 1, 0]]


def test_a_lone_matrix_is_a_table_without_a_header(archive):
    inputs, labels = ig.load_dataset(write_arrays(archive, data=np.c_[[0, 1, 0], INPUTS]), 0)
    assert (inputs.tolist(), labels.tolist()) == (INPUTS.tolist(), [0, 1, 0])


def test_matlabs_cells_structs_sparse_matrices_and_format_7_3(tmp_path):
    contents = {"X": scipy.sparse.csr_matrix(INPUTS), "y": np.array(LABELS, object), "n": 3}
    for path, label in [
        (write_arrays(tmp_path / "mine.mat", train=contents), "train/y"),
        (Path(__file__).parents[1] / "fixtures/foreign/matlab_v73.mat", "y"),
    ]:
        inputs, labels = ig.load_dataset(path, label)
        assert (inputs.tolist(), labels.tolist()) == (INPUTS.tolist(), LABELS)


def test_an_arff_file_is_read_with_its_words_and_gaps(tmp_path):
    head = "@relation r\n@attribute u real\n@attribute v {y,n}\n@attribute class {a,b}\n@data\n"
    (tmp_path / "mine.arff").write_text(head + "1.5,y,a\n2,?,a\n?,n,b\n0.5,n,b\n3,n,?\n")
    with pytest.warns(UserWarning, match="dropped 3 "):
        inputs, labels = ig.load_dataset(tmp_path / "mine.arff", "class", missing="drop")
    assert (inputs.tolist(), labels.tolist()) == ([[1.5, 1], [0.5, -1]], ["a", "b"])


@pytest.mark.filterwarnings("ignore:Complex objects")
def test_a_matlab_object_beside_the_arrays_is_no_obstacle(tmp_path):
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    flags, opaque = (element(6, struct.pack("<II", kind, 0)) for kind in (13, 17))
    handle = element(
        14, flags + element(5, struct.pack("<ii", 1, 1)) + element(1, b"") + element(6, bytes(4))
    )
    names = b"".join(element(1, name) for name in (b"note", b"MCOS", b"string"))
    scipy.io.savemat(path := tmp_path / "mine.mat", {"X": np.eye(3), "y": [0, 1, 0]})
    path.write_bytes(path.read_bytes() + element(14, opaque + names + handle))
    assert ig.load_dataset(path, "y", features="X")[0].tolist() == np.eye(3).tolist()
