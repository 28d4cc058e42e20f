"""Paper 1, sections 5.5 and 5.6: coreness and clustering coefficient. Both ignore weights."""

import numpy as np

from keyx_spark.graph.graphs import Graphs
from keyx_spark.kernels import Array, inline, kernel, popcount


def coreness(graphs: Graphs) -> Array:
    """The highest k for which each node is in a subgraph whose degrees are all k or more."""
    cores = np.full(graphs.first[-1], -1, np.int64)
    _peel(graphs, graphs.degree, cores)
    return cores


def clustering(graphs: Graphs, bits: Array) -> Array:
    """CC = 2 (edges among the neighbours) / (d (d - 1)); 0 below two neighbours."""
    coefficients = np.zeros(len(bits))
    _cluster(graphs, bits, coefficients)
    return coefficients


@inline
def common_neighbours(bits: Array, one: int, other: int, width: int) -> int:
    """The triangles on an edge, from the first `width` words of its ends' bit sets."""
    count = popcount(bits[one, 0] & bits[other, 0])
    word = 1
    while word < width:
        count += popcount(bits[one, word] & bits[other, word])
        word += 1
    return count


@kernel
def _peel(graphs: Graphs, degree: Array, cores: Array) -> None:
    """Remove the nodes of degree k or less, for rising k. At worst nodes squared."""
    for document in range(len(graphs.first) - 1):
        start, end = graphs.first[document], graphs.first[document + 1]
        left, k = end - start, 0
        while left:
            lowest, before = 1 << 62, left
            for node in range(start, end):
                if cores[node] < 0 and degree[node] <= k:
                    cores[node] = k
                    left -= 1
                    for edge in range(graphs.edge_first[node], graphs.edge_first[node + 1]):
                        degree[start + graphs.neighbour[edge]] -= 1
                elif cores[node] < 0:
                    lowest = min(lowest, degree[node])
            if left == before:
                k = lowest


@kernel
def _cluster(graphs: Graphs, bits: Array, coefficients: Array) -> None:
    for document in range(len(graphs.first) - 1):
        start, end = graphs.first[document], graphs.first[document + 1]
        width = (end - start + 63) // 64
        for node in range(start, end):
            degree, closed = graphs.edge_first[node + 1] - graphs.edge_first[node], 0
            for edge in range(graphs.edge_first[node], graphs.edge_first[node + 1]):
                closed += common_neighbours(bits, node, start + graphs.neighbour[edge], width)
            if degree > 1:
                coefficients[node] = closed / (degree * (degree - 1))
