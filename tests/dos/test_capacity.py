"""The replica theory against published values, and scans of the capacity against both."""

import dataclasses

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import isinglass as ig
from isinglass.dos.theory import critical_alpha
from isinglass.papers.dos.capacity import capacity


def test_the_theory_has_the_published_capacities_and_the_exact_limits():
    assert critical_alpha("random") == pytest.approx(0.833, abs=5e-4)  # Krauth and Mézard
    assert critical_alpha("teacher") == pytest.approx(1.245, abs=5e-4)  # Györgyi
    for labels in ("random", "teacher"):
        first, second, frozen = ig.replica_theory([0, 1e-4, 2], labels).itertuples()
        # The first patterns each halve the solutions, and give the overlap of Hebb's rule.
        assert (first.entropy, first.test_error, frozen.entropy) == (pytest.approx(np.log(2)), 0.5, 0)
        assert (first.entropy - second.entropy) / 1e-4 == pytest.approx(np.log(2), rel=1e-3)
        assert second.overlap / 1e-4 == pytest.approx(2 / np.pi, rel=1e-3)
    assert frozen.test_error == 0


def test_random_labels_leave_2_to_the_n_minus_p_solutions_on_average():
    scan = ig.perceptron_capacity(11, [0.4, 0.8, 1.5], 150)
    counts = np.exp(scan.ln_g)
    assert np.all(np.diff(counts, axis=1) <= 1e-9)
    assert np.all(
        np.abs(counts.mean(axis=0) - 2.0 ** (11 - scan.patterns))[:2] < 4 * counts.std(axis=0)[:2] / 150**0.5
    )
    table = scan.to_frame()
    assert_allclose(table["solvable"] + table["unsolvable"] / 150, 1)
    assert_allclose(table["entropy"], np.log(counts.clip(1)).mean(axis=0) / 11)
    assert table["solvable"].iloc[0] > 0.95 > 0.1 > table["solvable"].iloc[-1]


def test_a_teachers_solutions_follow_the_theory():
    table = ig.perceptron_capacity(17, [0.3, 0.6], 30, "teacher").to_frame()
    theory = ig.replica_theory(table["alpha"], "teacher")
    assert (table["solvable"] == 1).all()
    for name in ("entropy", "test_error"):  # four errors, and 0.01 for the finite size
        assert np.all(np.abs(table[name] - theory[name]) < 4 * table[f"{name}_error"] + 0.01)


def test_the_figure_shows_its_table_and_counts_the_draws_that_failed(tmp_path):
    cut = ig.perceptron_capacity(61, [0.1, 1.2], 3, max_moves=10**5)
    scans = {"a": cut, "b": ig.perceptron_capacity(7, [0.5, 1], 4, "teacher")}
    assert cut.to_frame()[["draws", "unsolvable", "undecided", "unconverged"]].iloc[1].tolist() == [
        3,
        0,
        3,
        3,
    ]
    plot = capacity(scans)
    panels = [
        ("random", "entropy"),
        ("random", "solvable"),
        ("teacher", "entropy"),
        ("teacher", "test_error"),
    ]
    for axes, (labels, quantity) in zip(plot.figure.axes, panels, strict=True):
        rows = plot.table[plot.table["labels"] == labels]
        for line, source in ((axes.lines[0], "replicas"), (axes.containers[0].lines[0], "measured")):
            assert_array_equal(line.get_xydata(), rows.loc[rows["source"] == source, ["alpha", quantity]])
    assert "undecided (3)" in [text.get_text() for text in plot.figure.axes[1].get_legend().get_texts()]
    ig.save(tmp_path / "scan.h5", cut)
    assert_equal(dataclasses.asdict(ig.load(tmp_path / "scan.h5")), dataclasses.asdict(cut))
    assert cut.plot(Figure().subplots(), "solvable").get_ylabel().startswith("fraction")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((11, [0.05], 2), "fewer than 2 patterns"), ((11, [1], 0), "draws"), ((11, [1], 2, "oracle"), "labels")],
)
def test_a_bad_scan_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ig.perceptron_capacity(*arguments)
