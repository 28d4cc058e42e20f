"""Fits XGBoost forests of the shape that `Forest` scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import xgboost


class Boosting(NamedTuple):
    trees: int
    leaves: int  # scoring time grows with trees × leaves
    learning_rate: float
    least_weight: float  # XGBoost's min_child_weight
    feature_share: float = 1.0
    row_share: float = 1.0
    shrinkage: float = 1.0  # XGBoost's lambda

    def parameters(self, seed: int) -> dict[str, Any]:
        return {
            "objective": "binary:logistic",
            "tree_method": "hist",
            "grow_policy": "lossguide",
            "max_depth": 0,
            "max_leaves": self.leaves,
            "max_bin": 64,
            "eta": self.learning_rate,
            "min_child_weight": self.least_weight,
            "colsample_bytree": self.feature_share,
            "max_delta_step": 2,  # with rare positives, a full Newton step overshoots
            "subsample": self.row_share,
            "lambda": self.shrinkage,
            "seed": seed,
        }


def fit_trees(
    features: np.ndarray,
    labels: np.ndarray,
    names: Sequence[str],
    boosting: Boosting,
    *,
    seed: int,
    weights: np.ndarray | None = None,
    start: bytes | None = None,
) -> bytes:
    """XGBoost's native JSON. With `start`, trees are added to that forest."""
    import xgboost

    rows = xgboost.DMatrix(features, labels, weight=weights, feature_names=list(names))
    booster = xgboost.train(
        boosting.parameters(seed),
        rows,
        boosting.trees,
        xgb_model=None if start is None else load_booster(start),
    )
    return bytes(booster.save_raw("json"))


def load_booster(native: bytes) -> "xgboost.Booster":
    import xgboost

    return xgboost.Booster(model_file=bytearray(native))
