import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.preprocessing import StandardScaler

from isinglass.data.scaling import dominant_feature, standardiser


@pytest.mark.parametrize(("centre", "scale"), [(True, True), (True, False), (False, True), (False, False)])
def test_other_inputs_are_scaled_by_the_training_set_as_scikit_learn_does(centre, scale):
    inputs = np.c_[load_breast_cancer().data, np.full(569, 0.1)]
    training, other = inputs[:300], inputs[300:] + 1
    expected = StandardScaler(with_mean=centre, with_std=scale).fit(training).transform(other)
    np.testing.assert_allclose(standardiser(training, centre, scale)(other), expected, atol=1e-10)


def test_a_constant_feature_becomes_exactly_zero():
    inputs = np.c_[np.full(7, 0.1), np.arange(7)].astype(np.float32)
    assert not standardiser(inputs)(inputs)[:, 0].any()


@pytest.mark.parametrize(
    ("features", "height", "expected"), [(250, 170, 250), (100, 70, 100), (100, 10, None)]
)
def test_a_height_beside_z_scores_decides_the_signs_if_it_outweighs_their_sum(features, height, expected):
    rng = np.random.default_rng(0)
    inputs = np.c_[rng.normal(size=(40, features)), rng.normal(height, height / 30, 40)]
    assert dominant_feature(inputs) == expected
    assert dominant_feature(standardiser(inputs)(inputs)) is None


def test_proline_dominates_the_wines_and_a_lone_or_zero_feature_dominates_nothing():
    wine = load_wine()
    assert wine.feature_names[dominant_feature(wine.data)] == "proline"
    assert dominant_feature(wine.data[:, :1]) is None and dominant_feature(np.zeros((5, 3))) is None
