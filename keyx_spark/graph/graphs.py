"""The word graphs of a batch: undirected and weighted, in one set of compressed sparse rows."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, kernel
from keyx_spark.text.hashing import ONE
from keyx_spark.text.terms import Terms

# Trusses cost up to the cube of this. A full paper has about 800 distinct words.
MOST_NODES = 2048


class Graphs(NamedTuple):
    first: Array  # of each document's nodes
    edge_first: Array  # of each node's edges; an edge is listed from both of its ends
    neighbour: Array  # uint16, ascending, counted from the document's first node
    weight: Array  # float32

    @classmethod
    def from_edges(cls, first: Array, one: Array, other: Array, weight: Array) -> "Graphs":
        """From edges between the batch's nodes. Repeated edges add up, and loops are dropped."""
        nodes, real = max(int(first[-1]), 1), one != other
        one, other = one[real].astype(np.int64), other[real].astype(np.int64)
        pairs, pair = np.unique(
            np.concatenate([one * nodes + other, other * nodes + one]), return_inverse=True
        )
        source, target = np.divmod(pairs, nodes)
        return cls(
            first,
            source.searchsorted(np.arange(first[-1] + 1)),
            ragged.places(first)[target].astype(np.uint16),
            np.bincount(pair, np.tile(weight[real], 2), len(pairs)).astype(np.float32),
        )

    @property
    def degree(self) -> Array:
        return ragged.sizes(self.edge_first)

    @property
    def largest(self) -> int:
        return int(ragged.sizes(self.first).max(initial=0))

    def connected(self) -> Array:
        """Whether each node counts: the papers ignore isolated ones, unless all are."""
        edgeless = ragged.sizes(self.edge_first[self.first]) == 0
        return (self.degree > 0) | ragged.spread(edgeless, self.first)

    def neighbour_bits(self) -> Array:
        """Each node's neighbours as a bit set: uint64 (nodes, words)."""
        bits = np.zeros((self.first[-1], (self.largest + 63) // 64), np.uint64)
        _set_bits(self.edge_first, self.neighbour, bits)
        return bits


def most_frequent(terms: Terms, chosen: Array, most: int = MOST_NODES) -> Array:
    """The chosen terms, cut to each document's most frequent; the earlier of equals stay."""
    if ragged.sizes(terms.first).max() <= most:
        return chosen
    return chosen & ragged.rank(terms.first, terms.rows["count"] * chosen).top(most).mask(
        len(chosen)
    )


@kernel
def _set_bits(edge_first: Array, neighbour: Array, bits: Array) -> None:
    for node in range(len(bits)):
        for edge in range(edge_first[node], edge_first[node + 1]):
            bits[node, neighbour[edge] >> 6] |= ONE << np.uint64(neighbour[edge] & 63)
