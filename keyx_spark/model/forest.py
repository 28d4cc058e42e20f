"""Scores rows with XGBoost's trees, without importing XGBoost, and several times faster."""

import numpy as np

from keyx_spark.kernels import Array, kernel, records
from keyx_spark.model.trees import MOST_NODES, read_trees

_SPLIT = records(node="u1", feature="u1", threshold="u1", left="u1")
_BLOCK = 512


class Forest:
    """A binary classifier from XGBoost's JSON, with trees of at most 256 nodes.

    Features are bytes, so that one processor instruction takes a split for 32 rows. Continuous
    features become bytes by their rank among the thresholds, which loses nothing.
    """

    def __init__(self, native: bytes, continuous: bool = False) -> None:
        trees = read_trees(native, continuous)
        self._base_margin, self._features = trees.base_margin, trees.count_of_features
        self._cuts = trees.cuts
        inner = trees.left >= 0
        self._leaves = np.zeros((trees.count_of_trees, MOST_NODES), np.float32)
        self._leaves[trees.tree[~inner], trees.node[~inner]] = trees.value[~inner]
        self._first = trees.tree[inner].searchsorted(np.arange(trees.count_of_trees + 1))
        self._splits = np.empty(inner.sum(), _SPLIT)
        self._splits["node"], self._splits["left"] = trees.node[inner], trees.left[inner]
        self._splits["feature"] = trees.feature[inner]
        self._splits["threshold"] = trees.value[inner]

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
