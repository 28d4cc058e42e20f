"""Paper 1's other classifiers: Gaussian naive Bayes, alone, bagged or boosted.

scikit-learn fits them. They are stored as JSON and applied with numpy alone.
"""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from keyx_spark.errors import DataError

KINDS = ("naive-bayes", "bagged-naive-bayes", "adaboost-naive-bayes")
ENSEMBLE_SIZE = 10  # Weka's default, for bagging and boosting alike
_TIE_BREAK = 1e-3
_ARRAYS = ("means", "variances", "priors", "weights")


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    """Weighted members. Means and variances are (members, 2 classes, features)."""

    kind: str
    means: np.ndarray
    variances: np.ndarray
    priors: np.ndarray  # (members, 2 classes)
    weights: np.ndarray  # (members,)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """For each row of (n, features), how likely it is a keyword. Above 0.5 means accepted."""
        columns = np.asarray(features, dtype=np.float64).T
        mean, votes = np.zeros((2, len(features)))
        for member, share in enumerate(self.weights / self.weights.sum()):
            log_odds = self._log_joint(member, 1, columns) - self._log_joint(member, 0, columns)
            mean += share * _sigmoid(log_odds)
            votes += share * np.sign(log_odds)
        if self.kind != "adaboost-naive-bayes":
            return np.minimum(mean, 1)
        # A vote has few distinct values. The members' mean probability orders the rows that tie,
        # by stretching the vote's margin, so it cannot change a decision.
        return _sigmoid(2 * votes * (1 + _TIE_BREAK * np.sign(votes) * (mean - 0.5)))

    def _log_joint(self, member: int, label: int, columns: np.ndarray) -> np.ndarray:
        """log P(label) + Σ log N(feature | label). Summed column by column, so that a row's
        rounding does not depend on the batch."""
        means, variances = self.means[member, label], self.variances[member, label]
        constant = np.log(self.priors[member, label]) - np.log(2 * np.pi * variances).sum() / 2
        total = np.full(columns.shape[1], constant)
        for column, mean, variance in zip(columns, means, variances, strict=True):
            total -= (column - mean) ** 2 / (2 * variance)
        return total

    def to_bytes(self) -> bytes:
        arrays = {name: getattr(self, name).tolist() for name in _ARRAYS}
        return json.dumps({"kind": self.kind, **arrays}).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            stored = json.loads(data)
            model = cls(stored["kind"], *(np.array(stored[name], float) for name in _ARRAYS))
            if model._is_sound():
                return model
        except (ValueError, KeyError, TypeError):
            pass
        raise DataError("The naive Bayes model is damaged. Copy or train it again.")

    def _is_sound(self) -> bool:
        positive = (self.variances, self.priors, self.weights)
        return (
            self.kind in KINDS
            and self.means.ndim == 3
            and self.means.shape == self.variances.shape
            and self.means.shape[:2] == self.priors.shape == (*self.weights.shape, 2)
            and all(np.isfinite(getattr(self, name)).all() for name in _ARRAYS)
            and all((array > 0).all() for array in positive)
        )


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_naive_bayes(features: np.ndarray, labels: np.ndarray, kind: str, seed: int) -> NaiveBayes:
    """Fit one of `KINDS` to features (n, features) and labels (n,) of 0 and 1."""
    from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
    from sklearn.naive_bayes import GaussianNB

    rows, classes = np.asarray(features, dtype=np.float64), np.asarray(labels, dtype=np.int64)
    if len(np.unique(classes)) < 2 or not np.ptp(rows, axis=0).any():
        raise DataError(
            "Naive Bayes needs keywords and other words whose features differ. "
            "Train on more, or longer, documents."
        )
    ensemble = {"n_estimators": ENSEMBLE_SIZE, "random_state": seed}
    members: list[Any]
    if kind == "naive-bayes":
        members, weights = [GaussianNB().fit(rows, classes)], np.ones(1)
    elif kind == "bagged-naive-bayes":
        members = BaggingClassifier(GaussianNB(), **ensemble).fit(rows, classes).estimators_
        weights = np.ones(len(members))
    else:
        try:
            boosted = AdaBoostClassifier(GaussianNB(), **ensemble).fit(rows, classes)
        except ValueError as error:
            raise DataError(
                "Naive Bayes does no better than chance on these documents, so it cannot be "
                "boosted. Train on more documents, or choose another classifier."
            ) from error
        members = boosted.estimators_
        weights = boosted.estimator_weights_[: len(members)]
    return NaiveBayes(
        kind,
        means=np.array([member.theta_ for member in members]),
        variances=np.array([member.var_ for member in members]),
        priors=np.array([member.class_prior_ for member in members]),
        weights=weights,
    )
