"""Reads XGBoost's JSON into arrays, and refuses trees of another kind than keyx trains."""

import json
from typing import NamedTuple

import numpy as np

from keyx_spark.errors import DataError

MOST_NODES = 256  # nodes, features and thresholds are each numbered by one byte


class Trees(NamedTuple):
    """The arrays have one item per node, tree after tree."""

    count_of_trees: int
    count_of_features: int
    base_margin: float
    tree: np.ndarray
    node: np.ndarray  # its number within the tree
    left: np.ndarray  # negative for a leaf; the right child is the next node
    feature: np.ndarray
    value: np.ndarray  # a leaf's margin, or the byte from which a split goes right
    cuts: list[np.ndarray]  # if continuous, each feature's thresholds, which `value` then ranks


def read_trees(native: bytes, continuous: bool = False) -> Trees:
    try:
        return _parse(native, continuous)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        raise DataError("The model's trees are not of the kind that keyx trains.") from None


def _parse(native: bytes, continuous: bool) -> Trees:
    learner = json.loads(native)["learner"]
    trees = learner["gradient_booster"]["model"]["trees"]
    base = float(learner["learner_model_param"]["base_score"].strip("[]"))
    features = int(learner["learner_model_param"]["num_feature"])

    def column(name: str, kind: type = np.int64) -> np.ndarray:
        return np.array([item for tree in trees for item in tree[name]], kind)

    sizes = np.array([len(tree["left_children"]) for tree in trees], np.int64)
    left, right = column("left_children"), column("right_children")
    feature, value = column("split_indices"), column("split_conditions", np.float32)
    tree = np.arange(len(trees)).repeat(sizes)
    node = np.arange(len(tree)) - (sizes.cumsum() - sizes)[tree]
    inner = left >= 0
    is_plain = (right == left + 1) & (left > node) & (right < sizes[tree])
    is_plain &= (feature >= 0) & (feature < features) & (column("split_type") == 0)
    if not (
        learner["objective"]["name"] == "binary:logistic"
        and 0 < base < 1
        and max(features, sizes.max(initial=0)) <= MOST_NODES
        and is_plain[inner].all()
        and np.isfinite(value).all()
    ):
        raise ValueError

    cuts = []
    for f in range(features if continuous else 0):
        own = inner & (feature == f)
        cuts.append(np.unique(value[own]))
        value[own] = cuts[f].searchsorted(value[own], side="right")
    value[inner] = np.ceil(value[inner])
    if not ((value[inner] >= 0) & (value[inner] < MOST_NODES)).all():
        raise ValueError
    margin = np.log(base / (1 - base))
    return Trees(len(trees), features, margin, tree, node, left, feature, value, cuts)
