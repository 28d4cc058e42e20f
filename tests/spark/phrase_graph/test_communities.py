import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from keyx_spark.spark.phrase_graph.communities import NONE, Similarities, find_communities
from keyx_spark.spark.phrase_graph.topic_model import unit_rows


def random_vectors(seed, documents, terms, density):
    random = np.random.default_rng(seed)
    dense = random.random((documents, terms)) * (random.random((documents, terms)) < density)
    return unit_rows(sparse.csr_array(dense))


def explicit_graph(vectors):
    weights = (vectors @ vectors.T).toarray()
    np.fill_diagonal(weights, 0)
    return nx.from_numpy_array(weights)


def groups(labels):
    alone = [{i} for i in np.flatnonzero(labels == NONE)]
    return alone + [set(np.flatnonzero(labels == label)) for label in range(labels.max() + 1)]


@given(st.integers(0, 999), st.floats(0.5, 2))
def test_modularity_is_that_of_the_explicit_graph(seed, resolution):
    vectors = random_vectors(seed, 15, 10, 0.4)
    labels = np.random.default_rng(seed).permutation(15) % 3
    graph = explicit_graph(vectors)
    degrees = np.array([degree for _, degree in graph.degree(weight="weight")])
    # networkx counts a document's chance of meeting itself, which no partition changes.
    constant = resolution * (degrees**2).sum() / degrees.sum() ** 2
    ours = Similarities(vectors, resolution).between(labels).trace() / degrees.sum()
    theirs = nx.community.modularity(graph, groups(labels), resolution=resolution)
    assert ours - constant == pytest.approx(theirs)


@pytest.mark.parametrize("seed", range(3))
def test_search_is_as_good_as_louvain(seed):
    vectors = random_vectors(seed, 80, 120, 0.05)
    graph = explicit_graph(vectors)
    louvain = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    ours = nx.community.modularity(graph, groups(Similarities(vectors, 1).partition()))
    assert ours >= 0.98 * louvain


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(0, 12), st.floats(0, 1), st.none() | st.integers(2, 6))
def test_any_matrix_gives_consecutive_communities_of_two_or_more(seed, documents, density, count):
    vectors = random_vectors(seed, documents, 8, density)
    labels = find_communities(vectors, 1.1, count)
    sizes = np.bincount(labels[labels != NONE])
    assert len(labels) == documents
    assert (sizes >= 2).all()
    assert len(sizes) <= (count or documents)
    assert (labels[np.diff(vectors.indptr) == 0] == NONE).all()
