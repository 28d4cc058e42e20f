import numpy as np
import pytest

from tests.graph.examples import DOCUMENTS, as_text
from tests.oracles import graph as plain
from tests.support import extractor, result


@pytest.mark.parametrize("document", DOCUMENTS[3:6], ids=["short", "medium", "filtered"])
def test_keywords_are_the_candidates_that_the_classifier_accepts(document):
    features = plain.keyword_features(document)
    classifier = extractor(method="supervised").recipe.model.keyword_classifier
    probabilities = classifier.probabilities(np.array(list(features.values()), np.float32))
    accepted = {word: p for word, p in zip(features, probabilities, strict=True) if p > 0.5}
    found = result(as_text(document), method="supervised")["keywords"]
    assert accepted
    assert {word["text"]: word["score"] for word in found} == pytest.approx(accepted, abs=0.02)


def test_phrases_hold_only_keywords_and_have_no_region():
    row = result(". ".join(map(" ".join, DOCUMENTS[4])), method="supervised")
    words = {word for phrase in row["keyphrases"] for word in phrase["text"].split()}
    assert words
    assert words <= {word["text"] for word in row["keywords"]}
    assert {phrase["region"] for phrase in row["keyphrases"]} == {None}
