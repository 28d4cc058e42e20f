import networkx as nx
import pytest

from keyx_spark.graph.truss import graph_attribute, truss_attributes
from tests.graph.examples import GRAPHS, as_batch, per_document, weighted
from tests.oracles import graph as plain


def attributes_of(graphs):
    batch = as_batch(graphs)
    return per_document(truss_attributes(batch, batch.neighbour_bits()), batch.first)


def assert_agrees(graph, found):
    levels = plain.truss_levels(graph)
    for ours, theirs in [
        (found["level"], levels),
        (found["semantic_strength"], plain.semantic_strength(graph, levels)),
        (found["semantic_connectivity"], plain.semantic_connectivity(graph, levels)),
        (graph_attribute(found), plain.graph_attributes(graph)),
    ]:
        assert ours == pytest.approx([float(theirs[node]) for node in graph])


@pytest.mark.parametrize("name", GRAPHS)
def test_attributes_agree_with_networkx(name):
    assert_agrees(GRAPHS[name], attributes_of([GRAPHS[name]])[0])


def test_a_batch_of_clustered_graphs_agrees_with_networkx():
    graphs = [
        weighted(nx.powerlaw_cluster_graph(8 + 9 * seed, 2 + seed % 5, 0.7, seed), seed)
        for seed in range(12)
    ]
    for graph, found in zip(graphs, attributes_of(graphs), strict=True):
        assert_agrees(graph, found)


def test_a_clique_with_a_triangle_and_a_tail_solved_by_hand():
    graph = nx.complete_graph(4)
    graph.add_edges_from([(3, 4), (3, 5), (4, 5), (5, 6)])
    (found,) = attributes_of([weighted(graph)])
    assert found["level"].tolist() == [4, 4, 4, 4, 3, 3, 2]
    assert found["semantic_strength"].tolist() == [12, 12, 12, 18, 7, 9, 3]
    assert (4 * found["semantic_connectivity"]).tolist() == [1, 1, 1, 2, 2, 3, 1]
    assert graph_attribute(found).tolist() == [12, 12, 12, 36, 10.5, 20.25, 1.5]
