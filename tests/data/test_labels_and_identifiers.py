"""Nothing becomes a class or a feature by mistake."""

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("word", ["NA", "?", "NaN", "nan", " ", "-", "#DIV/0!", "NULL"])
def test_a_missing_label_is_refused_by_its_row_or_dropped(read, word):
    text = f"u,class\n1.5,left\n0.3,{word}\n2,right\n?,left"
    with pytest.raises(ValueError, match=r"row 3, column . .'class'. is empty, missing .*`missing="):
        read(text)
    with pytest.warns(UserWarning, match="dropped 2 incomplete rows, kept 2"):
        inputs, labels = read(text, missing="drop")
    assert (inputs.tolist(), labels.tolist()) == ([[1.5], [2]], ["left", "right"])


@pytest.mark.parametrize(
    "classes", [["1_2", "12"], ["+", "-"], ["Na", "K"], ["None", "Mild"], ["Average", "Good"]], ids=str
)
def test_honest_labels_stay_apart(read, classes):
    assert (
        read("a,class\n" + "".join(f"0.5,{name}\n" for name in classes[::-1] * 2))[1].tolist()
        == classes[::-1] * 2
    )


def with_column(name, values):
    rows = len(values)
    return pd.DataFrame({"u": np.linspace(0, 1, rows), name: values, "class": np.arange(rows) % 2}).to_csv(
        index=False
    )


RNG = np.random.default_rng(0)
IDENTIFIERS = {
    "patient_id": np.repeat(np.arange(1001, 1021), 3),
    "counted": np.arange(1001, 1005),
    "shuffled": RNG.permutation(60),
    "filtered": np.sort(RNG.choice(100, 40, replace=False)),
    "specimen": RNG.choice(RNG.integers(1_000_000, 1_400_000, 300), 100),
    "barcode": RNG.integers(1_000_000, 9_999_999, 60),
    "date": RNG.integers(20240101, 20240129, 60),
}
MEASUREMENTS = {
    "population": RNG.integers(1_000_000, 9_999_999, 500),
    "sorted population": np.sort(RNG.integers(1_000_000, 9_999_999, 500)),
    "price": RNG.integers(100, 200, 500) * 10_000,
    "amount paid": RNG.integers(20_000, 40_000, 500),
    "Reynolds number": RNG.lognormal(9, 2, 500).astype(int),
    "glycemic index": RNG.integers(20, 100, 30),
    "year": np.sort(RNG.integers(1990, 2020, 100)),
    "x": RNG.integers(1000, 2000, 30),
}


@pytest.mark.parametrize("name", IDENTIFIERS)
def test_identifiers_under_any_name_are_refused_until_an_option_names_them(read, name):
    text = with_column(name, IDENTIFIERS[name])
    with pytest.raises(ValueError, match=f"column . .'{name}'. may hold identifiers.*`ignore` or `features`"):
        read(text)
    assert read(text, ignore=name)[0].max() == 1
    np.testing.assert_array_equal(read(text, features=["u", name])[0][:, 1], IDENTIFIERS[name])


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_large_measurements_load(read, name):
    np.testing.assert_array_equal(read(with_column(name, MEASUREMENTS[name]))[0][:, 1], MEASUREMENTS[name])
