import re
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import datasets

import isinglass as ig
from isinglass.data import columns
from isinglass.data.user import read_dataset

INPUTS = np.array([[5.1, -3.5], [4.9, 3.25], [7.0, 0.2]])
LABELS = ["rosé", "wild iris", "rosé"]
CLEAN = "length,width,class\n5.1,-3.5,rosé\n4.9,3.25,wild iris\n7,0.2,rosé\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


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
    "UTF-16 with tabs, as Excel's Unicode Text": CLEAN.replace(",", "\t")
    .replace("\n", "\r\n")
    .encode("utf-16"),
    "a line break in a name": CLEAN.replace("length", '"length\n(cm)"'),
    "a quotation mark in the title": '"Flowers\n' + CLEAN,
    "a true minus sign": CLEAN.replace("-", "−"),
    "other separators in a name": CLEAN.replace("length", "|length|; cm"),
    "tabs after the rows": CLEAN.replace(",", "\t").replace("é\n", "é\t\n").replace("iris", "iris\t\t"),
    "bars": CLEAN.replace(",", "|"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("\t3.25", "\t\t3.25").replace("\tclass", "\t\t\tclass"),
    "aligned": '# by class\n#  length width class\n  5.1  -3.5 rosé\n\n  4.9\t3.25 "wild iris" \n  7     0.2 rosé',
    "R's write.table": '"length" "width" "class"\n"1" 5.1 -3.5 "rosé"\n"2" 4.9 3.25 "wild iris"\n"3" 7 0.2 "rosé"',
    "R's names of rows": '"",length,width,class\nA,5.1,-3.5,rosé\nB,4.9,3.25,wild iris\nC,7,0.2,rosé',
    "a later #": "length,#,width,class\n5.1,1,-3.5,rosé\n4.9,2,3.25,wild iris\n7,3,0.2,rosé",
    **{name: indexed(name, first=1) for name in ("Serial No.", "PassengerId", "X", "...1")},
    "numbered rows": indexed("ID", first=1),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_table_as_people_save_it_gives_the_clean_result(read, text):
    inputs, labels = read(text)
    np.testing.assert_array_equal(inputs, INPUTS)
    assert labels.tolist() == LABELS


REFUSED = {
    "empty cell": (CLEAN.replace("3.25", ""), r"row 3, column 2 \('width'\) is empty.*`missing"),
    "empty column": ("a,b,class\n1,,x\n2,,y", "row 2, column . .'b'. is empty.*`ignore`"),
    "text": ("Title\n\n" + GERMAN.replace("0,2", "thin"), "row 6, column . .'width'. holds 'thin'.*`ignore`"),
    "one word and a number": ("a,class\n0,x\nthin,y\n0,x", "row 3, column . .'a'. holds 'thin'"),
    "two amounts with a unit": ("a,class\n$10,x\n$9,y\n$9,x", "row 2, column . .'a'. holds"),
    "NaN": (CLEAN.replace("4.9", "NaN"), "row 3, column . .'length'. .* missing"),
    "infinity": (CLEAN.replace("4.9", "-inf"), "row 3, column . .'length'. .* infinite"),
    "mixed decimal marks": (
        GERMAN.replace("0,2", "0.2"),
        "row 4, column . .'width'. holds '0.2'.*`decimal`",
    ),
    "short row": (CLEAN.replace("4.9,3.25,wild iris", "4.9,3.25"), "row 3, column . .'class'. is empty"),
    "long row": (CLEAN.replace("4.9", "4,9"), "row 3 has more cells"),
    "long row, far down": ("a,class\n" + "0.5,x\n" * 300 + "1,5,y", "line 302"),
    "decimal commas between commas": ("a,class\n1,5,x\n2,5,y\n1,25,x", "row 2 has more cells"),
    "index of a filtered table": (indexed("", step=7), "column . .''. may hold identifiers"),
    "identifiers with gaps": (indexed("id", first=1, step=2), "'id'. may hold identifiers"),
    "no such label": (CLEAN.replace("class", "kind"), "no header names a column 'class'.*`header=False`"),
    "two label columns": (CLEAN.replace("width", "class"), "more than one column"),
    "one class in two spellings": (CLEAN.replace("0.2,rosé", "0.2,Rosé"), "row 2.* row 4.* look alike"),
    "1.1 and 1.10": ("a,class\n5,1.1\n2,1.10", "'1.1' in row 2.* '1.10' in row 3"),
    "01 and 1": ("a,class\n5,01\n2,1", "look alike"),
    "beyond a float's digits": ("a,class\n5,10000000000000000\n2,10000000000000001", "look alike"),
    "totals": ("class,a\nx,1\ny,2\nTotal,3", "row 4, labelled 'Total', sums up the others"),
    "averages": (CLEAN + "5.7,0,Average", "sums up the others"),
    "means in any language": ("a,b,class\n" + "1,5,x\n2,7,y\n" * 3 + "1.5,6,Keskiarvo", "sums up the others"),
    "no header": ("1,2,other\n3,4,class\n5,6,class\n7,8,other", "row 2 is no header"),
    "header only": ("a,class\n\n", "above rows"),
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
    assert read("at,a,class\n2024-01-01 12:30,0.5,x\n2024-01-01 12:45,2,y", ignore="at")[0].sum() == 2.5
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


@pytest.mark.parametrize("name", ["mine.csv.gz", "mine.tsv.bz2", "mine.data.xz", "mine.csv.zip", "mine.xlsx"])
def test_compressed_tables_and_workbooks_give_the_clean_result(tmp_path, name):
    table = pd.DataFrame(INPUTS, columns=["length; cm", "width"]).assign(kind=LABELS)
    if name.endswith("xlsx"):
        table.to_excel(tmp_path / name, startrow=2)
    else:
        table.to_csv(tmp_path / name, sep="\t")
    inputs, labels = ig.load_dataset(tmp_path / name, "kind")
    np.testing.assert_array_equal(inputs, INPUTS)
    assert labels.tolist() == LABELS
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:60])
    with pytest.raises(ValueError, match=f"{name}: it is damaged"):
        ig.load_dataset(tmp_path / name, "kind")


def test_a_workbook_is_read_from_the_first_sheet_that_names_the_label(tmp_path):
    with pd.ExcelWriter(tmp_path / "mine.xlsx") as book:
        pd.DataFrame({"notes": ["by kind"]}).to_excel(book, sheet_name="cover")
        for scale in 1, 2:
            pd.DataFrame({"a": scale * INPUTS[:, 0], "kind": LABELS}).to_excel(book, sheet_name=f"{scale}")
    np.testing.assert_array_equal(ig.load_dataset(tmp_path / "mine.xlsx", "kind")[0], INPUTS[:, :1])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("word", ["é", "€", "µg ±°", "a–b", "Größe"])
def test_a_rare_letter_far_down_is_decoded(read, word, encoding):
    assert read(("a,class\n" + "1,x\n" * 2000 + f"2,{word}").encode(encoding))[1][-1] == word


@pytest.mark.parametrize(
    ("text", "decimal", "incomes"),
    [
        ("r;income;class\n0,5;1,400;a\n1,25;47;b\n2,5;12,000;a", ",", [1.4, 47, 12]),
        ("income\tclass\n41.400\ta\n950\tb\n112.000\ta", ",", [41_400, 950, 112_000]),
        ("income\tclass\n41.400\ta\n112.000\tb", ".", [41.4, 112]),
        ("income,class\n41.400,a\n950,b", ",", [41_400, 950]),
        ('income,class\n"1,400",a\n"1,234,567.5",b', ".", [1400, 1_234_567.5]),
        ("income;class\n1 400,5;a\n47;b", ",", [1400.5, 47]),
        ("income;class\n" + "47;a\n" * 500 + "1.400;b", ",", [47] * 500 + [1400]),
    ],
    ids=range(7),
)
def test_numbers_that_may_be_grouped_are_refused_until_decimal_is_set(read, text, decimal, incomes):
    with pytest.raises(ValueError, match=r"row \d+, column . .'income'. holds .*`decimal`"):
        read(text)
    assert read(text, decimal=decimal)[0][:, -1].tolist() == incomes


def test_a_point_that_groups_nothing_is_no_number_beside_decimal_commas(read):
    with pytest.raises(ValueError, match=r"row 4, column . .'width'. holds '0\.2'"):
        read(GERMAN.replace("0,2", "0.2"), decimal=",")


@pytest.mark.parametrize("name", ["mine.csv", "mine.data"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "  ", ", "])
def test_a_table_without_a_header_is_read_by_positions(read, name, separator):
    text = "1.5,-0.2,p\n-0.7,-1,q\n0.3,0.9,q".replace(",", separator)
    for label in -1, 2, "q", "kind":
        with pytest.raises(ValueError, match="`header=False`"):
            read(text, name, label)
    inputs, labels = read(text, name, -1, header=False)
    assert (inputs.tolist(), labels.tolist()) == ([[1.5, -0.2], [-0.7, -1], [0.3, 0.9]], ["p", "q", "q"])
    assert read(text, name, 2, header=False, ignore=0)[0].tolist() == [[-0.2], [-1], [0.9]]
    assert read(text, name, 2, header=False, features=[-2, 0])[0][0].tolist() == [-0.2, 1.5]


def test_an_incomplete_first_row_is_neither_a_title_nor_a_header(read):
    with pytest.raises(ValueError, match=r"row 1, column 3 .* missing"):
        read("1.5,,\n1,2.5,x\n3,4.5,y", label=-1, header=False)
    with pytest.raises(ValueError, match=r"row 1, column 1 .* missing"):
        read("#N/A,2,x\n1,2.5,x\n3,4.5,y", label=-1, header=False)
    with pytest.raises(ValueError, match="row 2 has more cells than the first"):
        read("1.5,x\n1,2.5,3,4,x\n3,4.5,5,6,y\n2,2.5,1,1,y", label=-1, header=False)
    with pytest.raises(ValueError, match="row 1 is no header"):
        read("?,?,x\n1,2.5,z\n3,4.5,y", label=-1)


def test_a_number_is_a_name_before_it_is_a_position(read):
    text = pd.DataFrame(np.c_[INPUTS, [1, 0, 1]]).to_csv()  # after the index, column "2" is the fourth
    assert read(text, label=2)[1].tolist() == read(text, label=-1)[1].tolist() == [1, 0, 1]
    np.testing.assert_array_equal(read(CLEAN, label=-1)[0], INPUTS)


def test_what_numpy_writes_is_read_with_or_without_its_header(tmp_path):
    np.savetxt(path := tmp_path / "mine.txt", np.c_[INPUTS, [0, 1, 0]], header="flowers by kind\nu v kind")
    for inputs, labels in ig.load_dataset(path, "kind"), ig.load_dataset(path, -1, header=False):
        assert (inputs.tolist(), labels.tolist()) == (INPUTS.tolist(), [0, 1, 0])


def test_two_words_are_minus_one_and_one_in_alphabetical_order(read, tmp_path):
    assert read("class,v1,v2,ok\na,y,n,TRUE\nb,n,n,FALSE")[0].tolist() == [[1, -1, 1], [-1, -1, 0]]
    (path := tmp_path / "votes.csv").write_text(
        "id,party,sex,ok\n1,a,M,true\n2,b,?,true\n3,b,f,\n4,b,F,false"
    )
    dataset = read_dataset(path, "party", missing="drop")
    assert (dataset.inputs.tolist(), dataset.feature_names, dataset.dropped) == (
        [[1, 1], [-1, 0]],
        ["sex", "ok"],
        2,
    )


@pytest.mark.parametrize(
    ("file", "load"),
    [
        ("breast_cancer.csv", datasets.load_breast_cancer),
        ("wine_data.csv", datasets.load_wine),
        ("digits.csv.gz", datasets.load_digits),
    ],
)
def test_scikit_learns_files_give_what_its_own_loaders_give(file, load):
    path, (expected, classes) = files("sklearn.datasets.data") / file, load(return_X_y=True)
    inputs, labels = ig.load_dataset(path, -1, header=False)
    np.testing.assert_array_equal(inputs, expected)
    np.testing.assert_array_equal(labels, classes)
    scaled, _ = ig.load_dataset(path, -1, header=False, scale=True)
    np.testing.assert_allclose(scaled.mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(scaled.std(axis=0), expected.std(axis=0) > 0)


@pytest.mark.parametrize("name", ["a1a", "a1a.txt"])
def test_the_line_that_converts_a_libsvm_file_works(read, tmp_path, monkeypatch, name):
    with pytest.raises(ValueError, match="LIBSVM") as refusal:
        read("+1 1:0.5 3:2\n-1 2:1.5\n", name)
    monkeypatch.chdir(tmp_path)
    exec(
        re.split("LIBSVM: ", str(refusal.value))[1],
        {"sklearn": __import__("sklearn"), "numpy": np, "FILE": name},
    )
    assert ig.load_dataset("a.npz", "y")[0].tolist() == [[0.5, 0, 2], [0, 1.5, 0]]


@pytest.mark.parametrize("limit", ["MAX_VALUES", "MAX_BYTES"])
def test_tables_past_the_limits_are_refused(read, monkeypatch, limit):
    monkeypatch.setattr(columns, limit, 5)
    with pytest.raises(ValueError, match="the limit is 5"):
        read(CLEAN)


def test_a_comma_that_may_be_a_decimal_mark_or_a_separator_waits_for_decimal(read):
    text = "1,5 cats\n-2,25 dogs\n3,5 cats\n"
    with pytest.raises(ValueError, match="set `decimal`"):
        read(text, label=-1, header=False)
    inputs, labels = read(text, label=-1, header=False, decimal=",")
    assert inputs.ravel().tolist() == [1.5, -2.25, 3.5] and labels.tolist() == ["cats", "dogs", "cats"]
    inputs, labels = read(text, label=-1, header=False, decimal=".")
    assert inputs.ravel().tolist() == [1, -2, 3] and labels[1] == "25 dogs"


@pytest.mark.parametrize("name", ["packed.xlsx", "packed.mat"])
def test_a_small_file_that_would_unpack_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    path, zeros = tmp_path / name, np.zeros((500, 30))
    if path.suffix == ".mat":
        scipy.io.savemat(path, {"X": zeros, "y": zeros[:, 0]}, do_compression=True)
        monkeypatch.setattr("pymatreader.read_mat", None)
    else:
        pd.DataFrame(zeros).to_excel(path, index=False)
    assert path.stat().st_size < 100_000
    monkeypatch.setattr("isinglass.data.columns.MAX_BYTES", 100_000)
    with pytest.raises(ValueError, match="bytes or more, and the limit is 100,000"):
        ig.load_dataset(path, label=-1)
