import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import isinglass as ig
from isinglass.data import columns

INPUTS = np.array([[5.1, -3.5], [4.9, 3.25], [7.0, 0.2]])
LABELS = ["rosé", "wild iris", "rosé"]
CLEAN = "length,width,class\n5.1,-3.5,rosé\n4.9,3.25,wild iris\n7,0.2,rosé\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, name="mine.csv", label="class", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return ig.load_dataset(tmp_path / name, label=label, **options)

    return read


def indexed(name, first=0, step=1):
    header, *rows = CLEAN.splitlines()
    return "\n".join([f"{name},{header}", *(f"{first + step * i},{row}" for i, row in enumerate(rows))])


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": "Flowers by class, 2024\n\n" + CLEAN,
    "the label as a padded title": "Class;;\n;;\n" + GERMAN,
    "Excel's separator line": "sep=;\n" + GERMAN,
    "padded rows": CLEAN.replace("\n", ",,\n"),
    "an empty first column": "," + CLEAN.strip().replace("\n", "\n,"),
    "spaces": CLEAN.replace(",", " , "),
    "letter case of the header": CLEAN.replace("class", "CLASS"),
    "label first": "class,length,width\nrosé,5.1,-3.5\nwild iris,4.9,3.25\nrosé,7,0.2",
    "pandas' index": indexed(""),
    "pandas' index, read and saved again": indexed("Unnamed: 0"),
    "NumPy's header": "# class,length,width\nrosé,5.1,-3.5\nwild iris,4.9,3.25\nrosé,7,0.2",
    "wavelengths as names": CLEAN.replace("length,width", "400,410.5"),
    "a column headed #": indexed("#", first=1),
    "index without a header cell": indexed("")[1:],
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "numbered rows": indexed("ID", first=1),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_table_as_people_save_it_gives_the_clean_result(read, text):
    inputs, labels = read(text)
    np.testing.assert_array_equal(inputs, INPUTS)
    assert labels.tolist() == LABELS


REFUSED = {
    "empty cell": (CLEAN.replace("3.25", ""), r"row 3, column 2 \('width'\) is empty"),
    "empty label": (CLEAN.replace("wild iris", " "), r"row 3, column 3 \('class'\) is empty"),
    "empty column": ("a,b,class\n1,,x\n2,,y", r"row 2, column 2 \('b'\) is empty"),
    "text": ("Title\n\n" + GERMAN.replace("0,2", "thin"), r"row 6, column 2 \('width'\) holds 'thin'"),
    "NaN": (CLEAN.replace("4.9", "NaN"), "row 3, column 1 .* missing or infinite"),
    "infinity": (CLEAN.replace("4.9", "-inf"), "row 3, column 1 .* missing or infinite"),
    "mixed decimal marks": (GERMAN.replace("0,2", "0.2"), "row 2, column 1 .* `decimal` is '.'"),
    "thousands or decimals": ("a;class\n1.400;x\n47;y", "row 2, column 1 .* group thousands"),
    "thousands between semicolons": ("a;class\n47;x\n1,400;y", "row 3, column 1 .* group thousands"),
    "short row": (CLEAN.replace("4.9,3.25,wild iris", "4.9,3.25"), "row 3, column 3 .* empty"),
    "long row": (CLEAN.replace("4.9", "4,9"), "row 3 has more cells"),
    "index of a filtered table": (indexed("", step=7), "column 1 may hold identifiers"),
    "identifiers with gaps": (indexed("id", first=1, step=2), "'id'. may hold identifiers"),
    "no such label": (CLEAN.replace("class", "kind"), "no header names a column 'class'"),
    "two label columns": (CLEAN.replace("width", "class"), "more than one column"),
    "one class in two spellings": (CLEAN.replace("0.2,rosé", "0.2,Rosé"), "differ only in letter case"),
    "missing among numbered classes": ("a,class\n1,0\n2,1\n3,NA", "row 4, column 2 .* missing"),
    "totals": ("class,a\nx,1\ny,2\nTotal,3", "sums up the others"),
    "no header": ("1,2,other\n3,4,class\n5,6,class\n7,8,other", "row 2 is no header"),
    "header only": ("a,class\n\n", "no rows"),
    "nothing": ("", "empty"),
    "open quotation mark": (CLEAN.replace("wild", '"wild'), "EOF inside string"),
    "two open quotation marks": (CLEAN.replace(",rosé", ',"rosé'), "quotation mark"),
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_faulty_table_is_refused_with_its_name_and_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=f"mine.csv: .*{cause}"):
        read(text)


def test_options_settle_what_a_table_leaves_open(read):
    assert read("a;class\n1.400;x\n47;y", decimal=".")[0].tolist() == [[1.4], [47]]
    assert read("a;class\n1,400;x\n47,000;y")[0].tolist() == [[1.4], [47]]
    np.testing.assert_array_equal(read(indexed("", step=7), ignore=[""])[0], INPUTS)
    np.testing.assert_array_equal(read(CLEAN, features=["WIDTH", "length"])[0], INPUTS[:, ::-1])
    assert read(indexed("id"), features="id")[0].tolist() == [[0], [1], [2]]
    with pytest.raises(ValueError, match="no column or array is named 'hight'"):
        read(CLEAN, ignore="hight")


def test_numbered_classes_sort_as_numbers(read):
    assert np.unique(read("a,class\n1,10\n2,2\n3,2.0")[1]).tolist() == [2, 10]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    arrays(float, st.tuples(st.integers(2, 5), st.integers(1, 4)), elements=st.floats(-1e30, 1e30)),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
    st.booleans(),
)
def test_what_pandas_writes_comes_back_to_the_last_bit(read, inputs, dialect, index):
    table = pd.DataFrame(inputs).add_prefix("x").assign(**{"class": range(len(inputs))})
    np.testing.assert_array_equal(
        read(table.to_csv(sep=dialect[0], decimal=dialect[1], index=index))[0], inputs
    )


def write_arrays(path, **contents):
    if path.suffix == ".npz":
        np.savez(path, **contents)
        return path
    with h5py.File(path, "w") as file:
        for name, values in contents.items():
            file[name] = values
    return path


@pytest.fixture(params=["mine.npz", "mine.h5"])
def archive(request, tmp_path):
    return tmp_path / request.param


@pytest.mark.parametrize(
    "features",
    [{"x": INPUTS}, {"x": INPUTS[:, None, :]}, {"index": [0, 1, 2], "a": INPUTS[:, 0], "b": INPUTS[:, 1]}],
    ids=["matrix", "images", "columns"],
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
        ({"x": np.where(INPUTS == 7, np.nan, INPUTS), "y": LABELS}, "row 3, the array 'x' .* missing"),
        ({"x": ["a", "b", "c"], "y": LABELS}, "not a number"),
        ({"x": INPUTS, "y": np.ones((3, 3))}, "one label for each pattern"),
        ({"x": INPUTS, "y": [0, np.nan, 1]}, "row 2, the array 'y' .* missing"),
    ],
)
def test_faulty_arrays_are_refused(archive, contents, cause):
    with pytest.raises(ValueError, match=cause):
        ig.load_dataset(write_arrays(archive, **contents), label="y")


def test_a_truncated_archive_is_refused(archive):
    archive.write_bytes(write_arrays(archive, x=INPUTS, y=LABELS).read_bytes()[:300])
    with pytest.raises(ValueError, match="damaged"):
        ig.load_dataset(archive, label="y")


def test_pickled_arrays_are_never_unpickled(tmp_path):
    path = write_arrays(tmp_path / "mine.npz", x=INPUTS, y=np.array(LABELS, dtype=object))
    with pytest.raises(ValueError, match=r"astype\(str\)"):
        ig.load_dataset(path, label="y")


def test_files_past_the_limit_or_of_other_kinds_are_refused(read, archive, monkeypatch):
    with pytest.raises(ValueError, match="must end in one of"):
        read(CLEAN, name="mine.pdf")
    monkeypatch.setattr(columns, "MAX_VALUES", 5)
    with pytest.raises(ValueError, match="the limit is 5"):
        read(CLEAN)
    with pytest.raises(ValueError, match="the limit is 5"):
        ig.load_dataset(write_arrays(archive, x=INPUTS, y=LABELS), label="y")
