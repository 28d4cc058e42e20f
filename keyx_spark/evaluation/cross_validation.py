"""Cross-validation of the keyword classifier on labelled rows, as in paper 1's Table 2."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from keyx_spark.evaluation.metrics import Scores, average


class Classifier(Protocol):
    def probabilities(self, features: np.ndarray) -> np.ndarray: ...


def cross_validate(
    features: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    fit: Callable[[np.ndarray, np.ndarray], Classifier],
    folds: int = 10,
    seed: int = 0,
) -> Scores:
    """Pooled scores of the keyword class. Rows of one group, a document, share a fold.

    `fit` sees only the other folds' rows, so whatever balancing it does stays inside the fold.
    """
    distinct, group_of_row = np.unique(groups, return_inverse=True)
    fold_of_row = (np.random.default_rng(seed).permutation(len(distinct)) % folds)[group_of_row]
    accepted = np.zeros(len(labels), dtype=bool)
    for fold in np.unique(fold_of_row):
        held_out = fold_of_row == fold
        classifier = fit(features[~held_out], labels[~held_out])
        accepted[held_out] = classifier.probabilities(features[held_out]) > 0.5
    is_keyword = labels.astype(bool)
    return average(np.array([[(accepted & is_keyword).sum(), accepted.sum(), is_keyword.sum()]]))
