import numpy as np
import pytest

import isinglass as ig


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.97712, 0.0012, "0.977(1)"),
        (0.97712, 0.00097, "0.977(1)"),
        (-0.0001, 0.002, "0.000(2)"),
        (-200.85, 3.2, "-201(3)"),
        (12345.0, 260.0, "12300(300)"),
        (0.5, 0.0, "0.5"),
        (4 / 59, 6e-17, "0.0678"),
        (0.5, np.nan, "0.5(?)"),
        (np.nan, np.nan, "nan"),
    ],
)
def test_an_estimate_prints_with_its_error_in_the_last_digit(value, error, text):
    assert str(ig.Estimate(value, error)) == text


def test_an_array_of_estimates_is_indexed_and_printed_entry_by_entry():
    estimates = ig.Estimate(np.array([0.5, 0.25]), np.array([0.1, 0.02]))
    assert str(estimates) == "[0.5(1), 0.25(2)]" and tuple(estimates[1]) == (0.25, 0.02)


def test_a_format_applies_to_the_value_and_its_error():
    assert f"{ig.Estimate(0.9771, 0.012):.2f} {ig.Estimate(0.9771, 0.012)}" == "0.98 ± 0.01 0.98(1)"
