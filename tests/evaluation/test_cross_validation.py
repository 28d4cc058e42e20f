from types import SimpleNamespace

import numpy as np
import pytest

from keyx_spark.evaluation.cross_validation import cross_validate


def test_each_document_is_scored_once_by_a_model_that_never_saw_it():
    documents = np.repeat(np.arange(0, 60, 3), 4)
    labels = np.tile([1, 1, 0, 0], 20)
    features = np.column_stack([documents, np.tile([0.9, 0.1, 0.8, 0.7], 20)])
    scored = []

    def fit(seen, _labels):
        def probabilities(rows):
            assert not set(rows[:, 0]) & set(seen[:, 0])
            scored.append(len(rows))
            return rows[:, 1]

        return SimpleNamespace(probabilities=probabilities)

    assert cross_validate(features, labels, documents, fit) == pytest.approx((100 / 3, 50, 40))
    assert scored == [8] * 10
