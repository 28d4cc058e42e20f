"""Paper 1, sections 5.1 to 5.4: strength, eigenvector centrality, PageRank and PositionRank."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.graphs import Graphs
from keyx_spark.kernels import Array, kernel, records

DAMPING = 0.85
EXACT = 1e-9
_MOST_STEPS = 2000

CENTRALITY = records(strength="f8", eigenvector="f8", pagerank="f8", positionrank="f8")


def centralities(graphs: Graphs, position_weight: Array, tolerance: float = EXACT) -> Array:
    """One CENTRALITY row per node. With W the weights and s the strengths:

    strength      s_i = Σ_j w_ij
    eigenvector   the limit of p ← W p from equal values, scaled to sum 1
    pagerank      r_i = (1 - d) / n + d Σ_j w_ji r_j / s_j
    positionrank  the same, with the node's share of `position_weight` in place of 1 / n

    The three iterations share each pass over the edges, and end when no vector moves by more than
    the tolerance in all.
    """
    total = ragged.reduce_lists(np.add, position_weight, graphs.first)
    bias = position_weight / ragged.spread(total, graphs.first)
    result = np.empty(len(bias), CENTRALITY)
    _iterate(graphs, bias, tolerance, result, np.empty(graphs.largest, CENTRALITY))
    return result


@kernel
def _iterate(graphs: Graphs, bias: Array, tolerance: float, result: Array, sent: Array) -> None:
    edge_first, neighbour, weight = graphs.edge_first, graphs.neighbour, graphs.weight
    for document in range(len(graphs.first) - 1):
        start, end = graphs.first[document], graphs.first[document + 1]
        even, heaviest = 1 / (end - start), 0.0
        for node in range(start, end):
            strength = 0.0
            for edge in range(edge_first[node], edge_first[node + 1]):
                strength += weight[edge]
            row = result[node]
            row.strength, row.eigenvector, row.pagerank = strength, even, even
            row.positionrank, heaviest = bias[node], max(heaviest, strength)
        # Adding a multiple of p keeps W's eigenvectors, and stops a bipartite graph from swinging.
        shift = 1 + heaviest / 16
        for _ in range(_MOST_STEPS):
            mass = 0.0
            for node in range(start, end):
                row, out = result[node], sent[node - start]
                share = DAMPING / max(row.strength, 1e-30)
                out.pagerank, out.positionrank = row.pagerank * share, row.positionrank * share
                out.eigenvector = row.eigenvector
                mass += row.eigenvector * (row.strength + shift)
            moved = 0.0
            for node in range(start, end):
                row = result[node]
                eigenvector = shift * row.eigenvector
                pagerank, positionrank = (1 - DAMPING) * even, (1 - DAMPING) * bias[node]
                for edge in range(np.uint64(edge_first[node]), np.uint64(edge_first[node + 1])):
                    other = sent[neighbour[edge]]
                    eigenvector += weight[edge] * other.eigenvector
                    pagerank += weight[edge] * other.pagerank
                    positionrank += weight[edge] * other.positionrank
                eigenvector /= mass
                moved += abs(eigenvector - row.eigenvector) + abs(pagerank - row.pagerank)
                moved += abs(positionrank - row.positionrank)
                row.eigenvector, row.pagerank, row.positionrank = (
                    eigenvector,
                    pagerank,
                    positionrank,
                )
            if moved <= tolerance:
                break
