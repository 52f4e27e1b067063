"""Test patterns of each kind of data, the options of a file's sweep, and the public makers of patterns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import isinglass as ig
from isinglass.dos.sweeps.compute import patterns_of
from isinglass.dos.sweeps.kinds import parse_spec

ROWS = np.c_[np.arange(60.0) ** 2, np.random.default_rng(0).normal(5, 3, (60, 2))]
CLASSES = np.repeat([0, 1], [40, 20])


def build(**keys):
    return patterns_of(parse_spec(keys), 1, keys.get("file") and str(keys["file"]))


@pytest.fixture
def own(tmp_path):
    np.savez(tmp_path / "mine.npz", x=ROWS, y=CLASSES)
    return {"data": "file", "file": tmp_path / "mine.npz", "label": "y"}


@pytest.mark.parametrize(
    "keys",
    [
        {"data": "teacher", "features": 31},
        {"data": "random", "features": 31},
        {"data": "gaussians", "features": 31, "separation": 1, "flipped": 5},
        {"data": "ising", "size": 5, "beta": 0.1, "gauge": True},
    ],
    ids=lambda keys: keys["data"],
)
def test_synthetic_test_patterns_are_fresh_rightly_labelled_and_change_no_training_pattern(keys):
    plain, tested = (build(**keys, patterns=20, test_patterns=count) for count in (0, 50))
    assert plain.test is None
    assert_array_equal(tested.inputs, plain.inputs)
    assert_array_equal(tested.labels, plain.labels)
    inputs, labels = tested.test
    assert len(np.unique(np.r_[inputs, plain.inputs], axis=0)) == 70
    if keys["data"] != "random":
        direction = np.ones(31) if tested.teacher is None else tested.teacher
        assert_array_equal(inputs @ direction.astype(float) > 0, labels > 0)


@pytest.mark.parametrize(("keys", "trained"), [({}, 45), ({"patterns": 12, "ones": 4}, 12)])
def test_held_out_rows_are_never_trained_on_and_teach_the_scaling_nothing(own, keys, trained):
    raw, scaled = (build(**own, **keys, test_patterns=15, scale=scale) for scale in (False, True))
    assert len({*raw.inputs[:, 0], *raw.test[0][:, 0]}) == trained + 15
    assert np.bincount(raw.test[1]).tolist() == [10, 5]
    mean, deviation = raw.inputs.mean(axis=0), raw.inputs.std(axis=0)
    assert_allclose(scaled.inputs, (raw.inputs - mean) / deviation)
    assert_allclose(scaled.test[0], (raw.test[0] - mean) / deviation)
    assert scaled.dominant_feature is None


@pytest.mark.parametrize("keys", [{"test_patterns": 60}, {"patterns": 30, "test_patterns": 20}])
def test_more_test_patterns_than_a_file_can_spare_are_refused(own, keys):
    with pytest.raises(ValueError, match="test_patterns"):
        build(**own, **keys)


def test_each_synthetic_data_set_is_one_call():
    inputs, labels, teacher = ig.teacher_patterns(np.int64(21), 30, seed=2)
    assert_array_equal(np.sign(inputs.astype(int) @ teacher), labels)
    assert not np.array_equal(ig.teacher_patterns(21, 30)[0], inputs)
    inputs, labels = ig.random_patterns(9, 10, classes=3)
    assert set(inputs.flat) == {-1, 1} and np.bincount(labels).tolist() == [4, 3, 3]
    inputs, labels = ig.gaussian_patterns(100, 40, 2, ones=10, flipped=3)
    assert np.sum(inputs.mean(axis=1) > 0) == 10 and np.sum((inputs.mean(axis=1) > 0) != labels) == 3


def test_a_clone_is_one_call():
    inputs, labels = ig.gaussian_clone(ROWS[:, 1:], np.array(["a", "b"])[CLASSES], patterns=30_000)
    assert np.sum(labels == "b") == 10_000
    # Five standard errors of a mean and of a covariance, for a deviation of 3.
    assert_allclose(inputs[labels == "b"].mean(axis=0), ROWS[40:, 1:].mean(axis=0), atol=0.15)
    assert_allclose(np.cov(inputs[labels == "b"].T), np.cov(ROWS[40:, 1:].T, bias=True), atol=0.7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ig.teacher_patterns(5, 1), "patterns"),
        (lambda: ig.random_patterns(10**6, 10**6), "too many"),
        (lambda: ig.gaussian_patterns(5, 10, 1, ones=10), "too few"),
        (lambda: ig.gaussian_clone(ROWS, CLASSES[1:]), "shape"),
        (lambda: ig.gaussian_clone(ROWS, CLASSES, "real"), "kind"),
    ],
)
def test_bad_requests_for_patterns_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
