import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.methods.three_way import decide, divide
from tests.graph.examples import DOCUMENTS, as_text
from tests.oracles import graph as plain
from tests.support import extractor, phrases


def ranked(graph_based, position_based, threshold):
    first, values = np.array([0, len(graph_based)]), np.array(graph_based, float)
    return decide(first, divide(first, values, threshold), values * position_based).row.tolist()


@pytest.mark.parametrize(
    ("k", "chosen"),
    [(2, [2, 1]), (5, [2, 1, 0, 6, 5]), (8, [2, 1, 0, 6, 5, 4, 3, 9])],
    ids=["positive only", "into the boundary", "into the negative"],
)
def test_each_branch_of_algorithm_2_solved_by_hand(k, chosen):
    # ga falls, so the regions are 0-2, 3-6 and 7-9; ga × nga rises.
    graph_based, position_based = list(range(10, 0, -1)), [3**i for i in range(10)]
    assert ranked(graph_based, position_based, 0.3)[:k] == chosen
    as_dicts = dict(enumerate(graph_based)), dict(enumerate(position_based))
    assert plain.decide(*as_dicts, 0.3, k) == chosen


@given(
    st.lists(st.tuples(st.integers(1, 6), st.integers(1, 4)), min_size=1, max_size=30),
    st.sampled_from([0, 0.1, 0.29, 0.4, 0.5]),
)
def test_one_ranking_serves_every_k_also_with_ties(attributes, threshold):
    graph_based, position_based = zip(*attributes, strict=True)
    found = ranked(graph_based, position_based, threshold)
    as_dicts = dict(enumerate(graph_based)), dict(enumerate(position_based))
    for k in range(1, len(attributes) + 2):
        assert found[:k] == plain.decide(*as_dicts, threshold, k)


def test_the_threshold_is_not_rounded_away():
    regions = divide(np.array([0, 100]), np.arange(100.0), 0.29)
    assert np.bincount(regions).tolist() == [29, 42, 29]


@pytest.mark.parametrize(("threshold", "k"), [(0.4, 5), (0.1, 25)])
def test_texts_get_the_keywords_of_the_plain_version(threshold, k):
    documents = DOCUMENTS[:-2]
    method = extractor(method="three-way", threshold=threshold, top_words=k, language="en")
    found = method.extract([as_text(document) for document in documents])["keywords"].to_pylist()
    assert [[word["text"] for word in words] for words in found] == [
        plain.three_way_keywords(document, threshold, k, re.findall(r"\w+", as_text(document)))
        for document in documents
    ]


def test_a_phrase_is_in_the_region_of_its_weakest_word():
    # One sentence ties all ga, so the words are divided in their order: two, two and two.
    found = phrases("solar power, wind, tidal energy, coal", method="three-way", threshold=0.34)
    assert {text: phrase["region"] for text, phrase in found.items()} == {
        "solar power": "positive",
        "wind": "boundary",
        "tidal energy": "negative",
        "coal": "negative",
    }
