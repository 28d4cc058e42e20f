import json

import numpy as np
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st

from keyx_spark.errors import DataError
from keyx_spark.model.boosting import Boosting, fit_trees, load_booster
from keyx_spark.model.forest import Forest

NAMES = ["a", "b", "c", "d"]


def fitted(features, random, leaves=8, start=None):
    labels = features[:, 0] / features.max() + random.random(len(features)) > 1
    boosting = Boosting(trees=5, leaves=leaves, learning_rate=0.5, least_weight=0)
    return fit_trees(features, labels, NAMES, boosting, seed=0, start=start)


def assert_agrees(native, rows, continuous=False):
    expected = load_booster(native).predict(xgboost.DMatrix(rows, feature_names=NAMES))
    assert Forest(native, continuous).probabilities(rows) == pytest.approx(expected, abs=1e-6)


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([1, 511, 512, 513, 1500]), st.sampled_from([2, 24, 99]))
def test_bytes_score_as_in_xgboost(seed, count, leaves):
    random = np.random.default_rng(seed)
    features = random.integers(0, 256, (300, 4), np.uint8)
    native = fitted(features, random, leaves)
    rows = random.integers(0, 256, (count, 4), np.uint8)
    assert_agrees(native, rows)
    assert_agrees(fitted(features, random, start=native), rows)


@settings(max_examples=8)
@given(st.integers(0, 999))
def test_continuous_features_score_as_in_xgboost_on_and_beside_thresholds(seed):
    random = np.random.default_rng(seed)
    native = fitted(random.normal(1, 1, (300, 4)).astype(np.float32), random)
    trees = json.loads(native)["learner"]["gradient_booster"]["model"]["trees"]
    on = np.array([value for tree in trees for value in tree["split_conditions"]], np.float32)
    values = np.concatenate([on, np.nextafter(on, -99), np.nextafter(on, 99), [-50, 50]])
    assert_agrees(native, random.choice(values, (3000, 4)).astype(np.float32), continuous=True)


def test_trees_without_splits_and_no_rows():
    random, rows = np.random.default_rng(0), np.ones((50, 4), np.uint8)
    native = fitted(rows * np.array([1, 2, 2, 2], np.uint8), random)
    assert_agrees(native, rows)
    assert Forest(native).probabilities(rows[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("left_children", 0),
        ("right_children", 300),
        ("split_indices", 4),
        ("split_indices", -1),
        ("split_conditions", 256.0),
        ("split_conditions", -3.0),
        ("split_conditions", float("nan")),
        ("split_type", 1),
    ],
)
def test_trees_of_another_kind_are_refused(column, value):
    random = np.random.default_rng(0)
    stored = json.loads(fitted(random.integers(0, 256, (300, 4), np.uint8), random))
    stored["learner"]["gradient_booster"]["model"]["trees"][0][column][0] = value
    with pytest.raises(DataError, match="not of the kind"):
        Forest(json.dumps(stored).encode())
