import json

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.naive_bayes import GaussianNB

from keyx_spark.errors import DataError
from keyx_spark.model.naive_bayes import KINDS, NaiveBayes, fit_naive_bayes

REFERENCES = {
    "naive-bayes": GaussianNB(),
    "bagged-naive-bayes": BaggingClassifier(GaussianNB(), n_estimators=10, random_state=3),
    "adaboost-naive-bayes": AdaBoostClassifier(GaussianNB(), n_estimators=10, random_state=3),
}


def sample(seed, size=800):
    random = np.random.default_rng(seed)
    features = random.beta(1, 3, (size, 6)).astype(np.float32)
    labels = features[:, 0] + features[:, 1] * features[:, 2] + random.normal(0, 0.1, size) > 0.4
    return features, labels.astype(np.int8)


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_model_agrees_with_scikit_learn(kind):
    features, labels = sample(1)
    unseen = sample(2)[0]
    reference = REFERENCES[kind].fit(features.astype(float), labels)
    model = NaiveBayes.from_bytes(fit_naive_bayes(features, labels, kind, 3).to_bytes())
    found = model.probabilities(unseen)
    tolerance = 1e-3 if kind.startswith("adaboost") else 1e-9
    assert found == pytest.approx(
        reference.predict_proba(unseen.astype(float))[:, 1], abs=tolerance
    )
    assert np.array_equal(found > 0.5, reference.predict(unseen.astype(float)) == 1)


@pytest.mark.parametrize("kind", KINDS)
def test_rows_are_ranked_without_ties_and_whatever_the_batch(kind):
    features, labels = sample(1)
    model = fit_naive_bayes(features, labels, kind, 0)
    together = model.probabilities(features[:200])
    assert len(set(together)) == 200
    assert together.tolist() == [model.probabilities(row[None])[0] for row in features[:200]]
    assert model.probabilities(features[:0]).shape == (0,)


@pytest.mark.parametrize(
    "damage", [{"kind": "tree"}, {"weights": [1, 1]}, {"priors": [[0, 1]]}, {"means": "none"}]
)
def test_a_damaged_model_is_refused(damage):
    stored = json.loads(fit_naive_bayes(*sample(1), "naive-bayes", 0).to_bytes())
    with pytest.raises(DataError, match="damaged"):
        NaiveBayes.from_bytes(json.dumps(stored | damage).encode())


def test_rows_that_cannot_be_told_apart_are_refused():
    with pytest.raises(DataError, match="features differ"):
        fit_naive_bayes(np.ones((20, 6)), np.arange(20) % 2, "naive-bayes", 0)
