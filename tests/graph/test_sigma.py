import numpy as np
import pytest

from keyx_spark.graph.sigma import sigma_candidates, sigma_index
from tests.graph.examples import DOCUMENTS, WORDS, as_text, per_document
from tests.oracles import graph as plain
from tests.support import read


def test_a_text_solved_by_hand():
    # N = 5. The gaps of "cat" are 1, 1, 4 and those of "dog" 3, 2, 1, so μ = 2 for both.
    terms = read(["cat cat dog fish dog"]).terms
    assert sigma_index(terms) == pytest.approx([6**0.5 / 2, 2**0.5 / 2, 0])
    assert terms.rows["position_weight"] == pytest.approx([1 + 1 / 2, 1 / 3 + 1 / 5, 1 / 4])


def test_sigma_candidates_and_position_weights_agree_with_the_plain_versions():
    terms = read([as_text(document) for document in DOCUMENTS]).terms
    sigma, chosen = sigma_index(terms), sigma_candidates(terms)
    rows = per_document(np.arange(len(sigma)), terms.first)
    for document, own in zip(DOCUMENTS, rows, strict=True):
        expected, weights = plain.sigma_index(document), plain.position_weights(document)
        assert sigma[own] == pytest.approx(list(expected.values()))
        assert terms.rows["position_weight"][own] == pytest.approx(list(weights.values()))
        assert np.array(list(expected))[chosen[own]].tolist() == plain.sigma_candidates(document)


@pytest.mark.parametrize(("distinct", "kept"), [(99, 99), (100, 33), (101, 34), (300, 99)])
def test_the_filter_starts_at_100_distinct_words(distinct, kept):
    assert sigma_candidates(read([" ".join(WORDS[:distinct])]).terms).sum() == kept
