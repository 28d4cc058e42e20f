import networkx as nx
import numpy as np
import pytest

from keyx_spark.graph.features import keyword_features, node_features, range_normalised
from keyx_spark.graph.names import KEYWORD_FEATURES
from tests.graph.examples import DOCUMENTS, GRAPHS, as_batch, as_text, per_document, weighted
from tests.oracles import graph as plain
from tests.support import read


def features_of(graphs):
    batch = as_batch(graphs)
    bias = np.concatenate([1 / np.arange(1, len(graph) + 1) for graph in graphs])
    return per_document(node_features(batch, batch.neighbour_bits(), bias), batch.first)


@pytest.mark.parametrize("name", GRAPHS)
def test_the_six_features_agree_with_networkx(name):
    graph = GRAPHS[name]
    (found,) = features_of([graph])
    expected = plain.node_features(graph, {node: 1 / (node + 1) for node in graph})
    assert list(expected) == list(KEYWORD_FEATURES)
    connected = [node for node in graph if graph.degree(node)]
    for column, feature in enumerate(KEYWORD_FEATURES):
        ours = found[connected, column]
        theirs = np.array([expected[feature][node] for node in connected], float)
        if feature.endswith("rank") and connected:  # networkx hands on an isolated node's share
            ours, theirs = ours / ours.sum(), theirs / theirs.sum()
        assert ours == pytest.approx(theirs, abs=1e-6), feature


def test_a_graph_has_the_same_features_in_a_batch_as_alone():
    for graph, found in zip(GRAPHS.values(), features_of(list(GRAPHS.values())), strict=True):
        assert np.array_equal(found, features_of([graph])[0])


def test_a_star_solved_by_hand():
    (found,) = features_of([weighted(nx.star_graph(4))])
    hub, leaf = (dict(zip(KEYWORD_FEATURES, row, strict=True)) for row in found[:2])
    assert (hub["strength"], hub["coreness"], hub["clustering"]) == (4, 1, 0)
    assert hub["eigenvector"] == pytest.approx(2 * leaf["eigenvector"])
    # hub = 0.03 + 0.85 (1 - hub)
    assert hub["pagerank"] == pytest.approx(0.88 / 1.85)


def test_a_triangle_with_a_tail_solved_by_hand():
    (found,) = features_of([weighted(nx.lollipop_graph(3, 1))])
    assert found[:, KEYWORD_FEATURES.index("coreness")].tolist() == [2, 2, 2, 1]
    assert found[:, KEYWORD_FEATURES.index("clustering")] == pytest.approx([1, 1, 1 / 3, 0])


def test_each_document_and_column_is_normalised_apart():
    values = np.array([[2.0, 7], [4, 7], [10, 7], [5, 0]])
    found = range_normalised(values, np.array([0, 3, 3, 4]))
    assert found.tolist() == [[0, 1], [0.25, 1], [1, 1], [1, 1]]


def test_texts_get_the_features_of_the_plain_version():
    documents = [*DOCUMENTS, [], [["balak"]]]
    batch = read([as_text(document) for document in documents])
    features = keyword_features(batch)
    rows = per_document(np.arange(len(features.term)), features.first)
    for document, own, start in zip(documents, rows, batch.terms.first, strict=False):
        words, expected = list(plain.positions(document)), plain.keyword_features(document)
        assert [words[term - start] for term in features.term[own]] == list(expected)
        values = np.reshape(list(expected.values()), (-1, 6))
        assert features.values[own] == pytest.approx(values, abs=1e-5)
