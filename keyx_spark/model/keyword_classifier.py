"""Paper 1, section 6: the keyword classifier, fitted on rows balanced by SMOTE."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from keyx_spark.errors import DataError
from keyx_spark.graph.names import KEYWORD_FEATURES
from keyx_spark.model.boosting import Boosting, fit_trees
from keyx_spark.model.folder import KEYWORD_CLASSIFIER, Model
from keyx_spark.model.naive_bayes import NaiveBayes, fit_naive_bayes

SMOTE_PERCENT = 200
SMOTE_NEIGHBOURS = 5
_BOOSTING = Boosting(trees=100, leaves=24, learning_rate=0.1, least_weight=5)


@dataclass(frozen=True)
class KeywordClassifier:
    kind: str
    data: bytes  # XGBoost's JSON, or the naive Bayes parameters

    def __reduce__(self) -> tuple[Any, ...]:
        return KeywordClassifier, (self.kind, self.data)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """That each row of KEYWORD_FEATURES is a keyword."""
        return self._scorer.probabilities(features.astype(np.float32, copy=False))

    def as_model(self) -> Model:
        """A model with this classifier alone, which serves every method but the cascade."""
        return Model.create(
            {KEYWORD_CLASSIFIER: self.data},
            classifier=self.kind,
            features={"keywords": KEYWORD_FEATURES},
        )

    @functools.cached_property
    def _scorer(self) -> Any:
        if self.kind != "xgboost":
            return NaiveBayes.from_bytes(self.data)
        from keyx_spark.model.forest import Forest

        return Forest(self.data, continuous=True)


def fit_keyword_classifier(
    features: np.ndarray, labels: np.ndarray, classifier: str = "xgboost", seed: int = 0
) -> KeywordClassifier:
    features, labels = balance(features.astype(np.float32), labels.astype(np.int64), seed)
    return fit_balanced(features, labels, classifier, seed)


def fit_balanced(
    features: np.ndarray, labels: np.ndarray, classifier: str, seed: int
) -> KeywordClassifier:
    """Fit rows that are balanced already."""
    if classifier == "xgboost":
        data = fit_trees(features, labels, KEYWORD_FEATURES, _BOOSTING, seed=seed)
    else:
        data = fit_naive_bayes(features, labels, classifier, seed).to_bytes()
    return KeywordClassifier(classifier, data)


def can_balance(labels: np.ndarray) -> bool:
    return SMOTE_NEIGHBOURS < labels.sum() < len(labels)


def balance(features: np.ndarray, labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """SMOTE at 200%, as Weka counts it: two made-up keywords for each real one."""
    from imblearn.over_sampling import SMOTE

    positives = int(labels.sum())
    if not can_balance(labels):
        raise DataError(
            f"{positives} of the {len(labels)} candidate words are in the gold keyphrases. "
            f"Training needs at least {SMOTE_NEIGHBOURS + 1} that are, and one that is not. "
            "Add labelled documents, and check that their keyphrases occur in their texts."
        )
    wanted = {1: positives * (100 + SMOTE_PERCENT) // 100}
    smote = SMOTE(sampling_strategy=wanted, k_neighbors=SMOTE_NEIGHBOURS, random_state=seed)
    return smote.fit_resample(features, labels)
