"""Paper 2, section 3.3: truss levels and the graph-based attribute built on them."""

import numpy as np

from keyx_spark.graph.cohesion import common_neighbours
from keyx_spark.graph.graphs import Graphs
from keyx_spark.kernels import Array, kernel, records
from keyx_spark.text.hashing import ONE

TRUSS = records(level="f8", semantic_strength="f8", semantic_connectivity="f8")
_EDGE = records(one="u2", other="u2", reserve="i4")


def truss_attributes(graphs: Graphs, bits: Array) -> Array:
    """One TRUSS row per node, all zero for an isolated one.

    level                  eq. 1: λ_i, the highest k for which an edge of i is in the k-truss
    semantic_strength      eq. 2: χ_i = Σ_j w_ij λ_j
    semantic_connectivity  eq. 3: SC_i = (distinct levels among the neighbours) / maxtruss
    """
    levels = np.zeros(len(bits), np.int32)
    edges = np.empty(graphs.largest**2 // 2 + 1, _EDGE)
    _peel(graphs, bits.copy(), edges, np.empty(graphs.largest, np.int32), levels)
    result = np.zeros(len(bits), TRUSS)
    _combine(graphs, levels, np.full(graphs.largest + 1, -1, np.int64), result)
    return result


def graph_attribute(truss: Array) -> Array:
    """Eq. 4: ga = λ × χ × SC."""
    return truss["level"] * truss["semantic_strength"] * truss["semantic_connectivity"]


@kernel
def _peel(graphs: Graphs, bits: Array, edges: Array, lost: Array, levels: Array) -> None:
    """For rising k, remove the edges in at most k - 2 triangles: they are of level k.

    An edge loses at most one triangle for each edge that its ends lose. So `reserve`, less those
    losses, is a floor on its triangles, and they are counted again only when the floor is too low.
    """
    for document in range(len(graphs.first) - 1):
        start, end = graphs.first[document], graphs.first[document + 1]
        width, left, k = (end - start + 63) // 64, 0, 2
        for node in range(end - start):
            lost[node] = 0
            for i in range(graphs.edge_first[start + node], graphs.edge_first[start + node + 1]):
                edge = edges[left]
                edge.one, edge.other, edge.reserve = node, graphs.neighbour[i], 0
                left += graphs.neighbour[i] > node
        while left:
            kept, fewest = 0, end - start
            for i in range(left):
                one, other, reserve = edges[i].one, edges[i].other, edges[i].reserve
                triangles = reserve - lost[one] - lost[other]
                if width == 1 or triangles <= k - 2:
                    triangles = common_neighbours(bits, start + one, start + other, width)
                if triangles <= k - 2:
                    bits[start + one, other >> 6] ^= ONE << np.uint64(other & 63)
                    bits[start + other, one >> 6] ^= ONE << np.uint64(one & 63)
                    levels[start + one] = levels[start + other] = k
                    lost[one] += 1
                    lost[other] += 1
                else:
                    edge = edges[kept]
                    edge.one, edge.other = one, other
                    edge.reserve = triangles + lost[one] + lost[other]
                    kept, fewest = kept + 1, min(fewest, triangles)
            if kept == left:
                k = fewest + 2
            left = kept


@kernel
def _combine(graphs: Graphs, levels: Array, seen_by: Array, result: Array) -> None:
    for document in range(len(graphs.first) - 1):
        start, end = graphs.first[document], graphs.first[document + 1]
        highest = 1
        for node in range(start, end):
            highest = max(highest, levels[node])
        for node in range(start, end):
            strength, distinct = 0.0, 0
            for edge in range(graphs.edge_first[node], graphs.edge_first[node + 1]):
                level = levels[start + graphs.neighbour[edge]]
                strength += graphs.weight[edge] * level
                distinct += seen_by[level] != node
                seen_by[level] = node
            row = result[node]
            row.level, row.semantic_strength = levels[node], strength
            row.semantic_connectivity = distinct / highest
