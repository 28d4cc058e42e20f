"""Scores rows with XGBoost's trees, without importing XGBoost, and several times faster."""

import json

import numpy as np

from keyx_spark.kernels import Array, kernel, records

_SPLIT = records(node="u1", feature="u1", threshold="u1", left="u1")
_BLOCK = 512
_MOST_NODES = 256


class Forest:
    """A binary classifier from XGBoost's JSON, with trees of at most 256 nodes.

    Features are bytes, so that one processor instruction takes a split for 32 rows. Continuous
    features become bytes by their rank among the thresholds, which loses nothing.
    """

    def __init__(self, native: bytes, continuous: bool = False) -> None:
        learner = json.loads(native)["learner"]
        trees = learner["gradient_booster"]["model"]["trees"]
        base = float(learner["learner_model_param"]["base_score"].strip("[]"))
        self._base_margin = np.log(base / (1 - base))
        self._features = int(learner["learner_model_param"]["num_feature"])

        sizes = np.array([len(tree["left_children"]) for tree in trees], np.int64)

        def column(name: str, kind: type = np.int64) -> Array:
            return np.array([item for tree in trees for item in tree[name]], kind)

        left, right = column("left_children"), column("right_children")
        feature, value = column("split_indices"), column("split_conditions", np.float32)
        tree = np.arange(len(trees)).repeat(sizes)
        node = np.arange(len(tree)) - (sizes.cumsum() - sizes)[tree]
        inner = left >= 0
        is_plain = (right == left + 1) & (left > node) & (feature < self._features)
        if sizes.max(initial=0) > _MOST_NODES or not is_plain[inner].all():
            raise ValueError("its trees are not of the kind that keyx trains")

        self._leaves = np.zeros((len(trees), _MOST_NODES), np.float32)
        self._leaves[tree[~inner], node[~inner]] = value[~inner]
        self._first = tree[inner].searchsorted(np.arange(len(trees) + 1))
        feature, value = feature[inner], value[inner]
        self._cuts: list[Array] = []
        if continuous:
            self._cuts = [np.unique(value[feature == f]) for f in range(self._features)]
            for f, cuts in enumerate(self._cuts):
                value[feature == f] = cuts.searchsorted(value[feature == f], side="right")
        if value.max(initial=0) > 255:
            raise ValueError("its thresholds are not of the kind that keyx trains")
        self._splits = np.empty(len(value), _SPLIT)
        self._splits["node"], self._splits["left"] = node[inner], left[inner]
        self._splits["feature"], self._splits["threshold"] = feature, np.ceil(value)

    def probabilities(self, features: Array) -> Array:
        """For (rows, features): bytes, or float32 if the forest is continuous."""
        if self._cuts:
            ranks = [
                c.searchsorted(f, side="right") for c, f in zip(self._cuts, features.T, strict=True)
            ]
            features = np.column_stack(ranks).astype(np.uint8)
        assert features.shape[1] == self._features
        margins = np.zeros(len(features) + _BLOCK, np.float32)
        block, at = np.zeros((self._features, _BLOCK), np.uint8), np.empty(_BLOCK, np.uint8)
        features = np.require(features, np.uint8, ["C", "W"])
        _add_trees(features, self._first, self._splits, self._leaves, block, at, margins)
        return 1 / (1 + np.exp(-self._base_margin - margins[: len(features)].astype(np.float64)))


@kernel
def _add_trees(
    features: Array,
    first: Array,
    splits: Array,
    leaves: Array,
    block: Array,
    at: Array,
    margins: Array,
) -> None:
    """Take every split for a whole block of rows, moving only the rows that are `at` its node.

    That does more comparisons than walking each row down, but without branches or look-ups.
    """
    for start in range(0, len(features), _BLOCK):
        rows = min(_BLOCK, len(features) - start)
        for feature in range(features.shape[1]):
            for row in range(rows):
                block[feature, row] = features[np.uint64(start + row), feature]
        for tree in range(len(leaves)):
            for row in range(_BLOCK):
                at[row] = 0
            for i in range(first[tree], first[tree + 1]):
                split = splits[i]
                node, feature, threshold, left = (
                    split.node,
                    split.feature,
                    split.threshold,
                    split.left,
                )
                for row in range(_BLOCK):
                    child = np.uint8(left + (block[feature, row] >= threshold))
                    at[row] = child if at[row] == node else at[row]
            for row in range(rows):
                margins[np.uint64(start + row)] += leaves[tree, at[row]]
