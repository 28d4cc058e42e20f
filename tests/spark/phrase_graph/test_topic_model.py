import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from keyx_spark.spark.phrase_graph.terms import read_terms
from keyx_spark.spark.phrase_graph.topic_model import TopicModel


@pytest.fixture
def topics_of(batch):
    def topics(rows, count=None):
        model = TopicModel.fit(batch(rows), len(rows), count)
        return model.assign(batch(rows))["topic"].to_pylist()

    return topics


@pytest.mark.parametrize("sizes", [[4] * 3, [50, 50], [120, 60, 30, 15], [20] * 40, [800] * 5])
def test_finds_planted_subjects_without_being_told_how_many(planted, topics_of, sizes):
    rows = planted(sizes)
    topics = topics_of(rows)
    assert len(set(topics)) == len(sizes)
    assert adjusted_mutual_info_score([row["subject"] for row in rows], topics) > 0.97


@pytest.mark.parametrize("count", [2, 4, 9])
def test_finds_as_many_topics_as_asked(planted, topics_of, count):
    assert set(topics_of(planted([30] * 6), count)) == set(range(count))


def test_no_topic_swallows_the_corpus(planted, topics_of):
    rows = planted([150, 50], own_words=18, shared_words=0)
    assert np.bincount(topics_of(rows)).max() <= 0.6 * len(rows)


def test_identical_documents_share_a_topic(planted, topics_of):
    assert topics_of(planted([1]) * 9) == [0] * 9


def test_a_document_that_shares_nothing_has_no_topic(planted, topics_of):
    strangers = [
        {"language": "fr", "words": ["fromage"], "keys": ["fromag"]},
        {"language": "en", "words": [], "keys": []},
        {"language": None, "words": None, "keys": None},
    ]
    topics = topics_of(strangers + planted([6, 6]))
    assert topics[:3] == [None] * 3
    assert None not in topics[3:]
    assert topics_of(strangers) == [None] * 3
    assert topics_of(strangers[1:]) == [None] * 2


def test_a_result_does_not_depend_on_the_batch(planted, batch):
    rows = planted([20] * 3)
    for row in rows[::3]:
        row["language"] = "de"
    model = TopicModel.fit(batch(rows), len(rows))
    together = model.assign(batch(rows))
    for position in range(0, len(rows), 7):
        alone = model.assign(batch(rows).slice(position, 1))
        assert all(alone[name][0] == together[name][position] for name in together)


def test_keywords_are_stemmed_in_their_own_language_and_meet_keys(batch):
    rows = [
        {"language": "en", "words": ["Networks"], "keys": ["network of peer"]},
        {"language": "fr", "words": ["Chevaux"], "keys": []},
    ]
    found = read_terms(batch(rows))
    names = found.names.drop_null().unique().sort()
    assert names.to_pylist() == ["cheval", "network", "peer"]
    assert found.matrix(2, names).toarray() ** 2 == pytest.approx(
        np.array([[0, 1.5, 0.5], [1, 0, 0]])
    )
