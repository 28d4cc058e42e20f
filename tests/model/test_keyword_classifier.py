import numpy as np
import pytest

from keyx_spark.errors import DataError
from keyx_spark.model.folder import read_model
from keyx_spark.model.keyword_classifier import balance, fit_keyword_classifier
from keyx_spark.settings.training import CLASSIFIERS

FEATURES = np.random.default_rng(0).random((600, 6), np.float32)
LABELS = (FEATURES[:, 2] > 0.8).astype(int)


def test_smote_triples_the_positives_and_keeps_the_real_rows():
    features, labels = balance(FEATURES, LABELS, seed=0)
    assert np.bincount(labels).tolist() == [(LABELS == 0).sum(), 3 * LABELS.sum()]
    assert np.array_equal(features[:600], FEATURES)
    assert (features[600:, 2] > 0.8).all()
    assert len(np.unique(features, axis=0)) == len(features)


@pytest.mark.parametrize("positives", [0, 5, 600])
def test_rows_that_cannot_be_balanced_are_refused(positives):
    with pytest.raises(DataError, match=f"{positives} of the 600 candidate words"):
        fit_keyword_classifier(FEATURES, np.arange(600) < positives)


@pytest.mark.usefixtures("small_forests")
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_each_classifier_learns_repeatably_and_can_be_stored(kind):
    classifier = fit_keyword_classifier(FEATURES[:400], LABELS[:400], kind)
    assert classifier == fit_keyword_classifier(FEATURES[:400], LABELS[:400], kind)
    files = classifier.as_model().files
    stored = read_model("m", lambda path: files[path[2:]]).keyword_classifier
    assert ((stored.probabilities(FEATURES[400:]) > 0.5) == LABELS[400:]).mean() > 0.9
