"""Graphs and documents that the kernels are compared with their plain versions on."""

import random
from itertools import pairwise, product

import networkx as nx
import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.graphs import Graphs

# Content words that are their own stems.
WORDS = ["".join(letters) + "k" for letters in product("bdfglmnprz", "aiou", "lmnprz", "aou")]


def weighted(graph, seed=None):
    graph, generator = nx.convert_node_labels_to_integers(graph), random.Random(seed)
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = 1 if seed is None else generator.randint(1, 5)
    return graph


GRAPHS = {
    "no nodes": weighted(nx.empty_graph(0)),
    "one node": weighted(nx.empty_graph(1)),
    "no edges": weighted(nx.empty_graph(4)),
    "complete": weighted(nx.complete_graph(6)),
    "complete, two words of bits": weighted(nx.complete_graph(65), 1),
    "path": weighted(nx.path_graph(7), 2),
    "star": weighted(nx.star_graph(9)),
    "bipartite": weighted(nx.complete_bipartite_graph(3, 5), 3),
    "tied cycle": weighted(nx.cycle_graph(8)),
    "tied parts": weighted(nx.disjoint_union(nx.complete_graph(4), nx.complete_graph(4))),
    "disconnected": weighted(
        nx.disjoint_union_all([nx.complete_graph(5), nx.path_graph(3), nx.empty_graph(2)]), 4
    ),
    **{
        f"random {nodes}, {density}": weighted(nx.gnp_random_graph(nodes, density, nodes), nodes)
        for nodes, density in [(9, 0.4), (25, 0.7), (63, 0.2), (64, 0.3), (70, 0.5), (140, 0.12)]
    },
}


def as_batch(graphs):
    first = ragged.first_of(np.array([len(graph) for graph in graphs], np.int64))
    edges = [
        (one + start, other + start, weight)
        for start, graph in zip(first, graphs, strict=False)
        for one, other, weight in graph.edges(data="weight")
    ]
    return Graphs.from_edges(first, *np.array(edges, np.int64).reshape(-1, 3).T)


def per_document(values, first):
    return [values[start:end] for start, end in pairwise(first)]


def random_document(seed, sentences, vocabulary):
    generator = random.Random(seed)
    weights = [1 / (rank + 5) for rank in range(vocabulary)]
    return [
        generator.choices(WORDS[:vocabulary], weights, k=generator.randint(1, 14))
        for _ in range(sentences)
    ]


DOCUMENTS = [
    random_document(seed, *size)
    for seed, size in enumerate([(1, 9), (2, 9), (3, 4), (8, 30), (20, 90), (45, 400), (60, 150)])
]


def as_text(sentences):
    """With stop words, which must count for nothing."""
    return " ".join(f"The {' of the '.join(sentence)}. It is." for sentence in sentences)
