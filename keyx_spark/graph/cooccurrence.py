"""Paper 1, section 4.2: words are linked when they share a pair of consecutive sentences."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.graphs import Graphs
from keyx_spark.kernels import Array, kernel
from keyx_spark.text import gap
from keyx_spark.text.reader import Batch

# Text without punctuation is cut into sentences of this many content words, to bound the window.
LONGEST_SENTENCE = 128


def sentence_graphs(batch: Batch, chosen: Array) -> Graphs:
    """The graphs whose nodes are the chosen terms, in their order.

    An edge weighs the number of windows that hold both words. A window is two consecutive
    sentences, or the only one. Costs the sum of the squared window sizes, plus nodes squared.
    """
    documents = batch.documents
    first = ragged.kept_first(batch.terms.first, chosen)
    node_of_term = np.full(len(chosen), -1, np.int32)
    node_of_term[chosen] = ragged.places(first)
    nodes = ragged.sizes(first)
    most_edges = int(np.minimum(nodes**2, 4 * LONGEST_SENTENCE * batch.terms.length).sum()) + 1
    graphs = Graphs(
        first,
        np.zeros(first[-1] + 1, np.int64),
        np.empty(most_edges, np.uint16),
        np.empty(most_edges, np.float32),
    )
    matrix = np.zeros(graphs.largest**2, np.int32)
    window, last_seen = np.empty((2, graphs.largest), np.int32)
    _build(documents.tokens, documents.first, node_of_term, graphs, matrix, window, last_seen)
    return graphs


@kernel
def _build(
    tokens: Array,
    token_first: Array,
    node_of_term: Array,
    graphs: Graphs,
    matrix: Array,
    window: Array,
    last_seen: Array,
) -> None:
    edges = 0
    for document in range(len(token_first) - 1):
        start, end = graphs.first[document], graphs.first[document + 1]
        n, limit = end - start, token_first[document + 1]
        while limit > token_first[document] and tokens[limit - 1].term < 0:
            limit -= 1
        for node in range(n):
            last_seen[node] = -2
        sentence = size = length = 0
        for i in range(token_first[document], limit + 1):
            is_last = i == limit
            if length and (is_last or tokens[i].gap & gap.SENTENCE or length == LONGEST_SENTENCE):
                if sentence > 0 or is_last:
                    for a in range(size):
                        row = window[a] * n
                        for b in range(size):
                            matrix[np.uint32(row + window[b])] += 1
                kept = 0
                for a in range(size):  # the sentence just ended opens the next window
                    window[kept] = window[a]
                    kept += last_seen[window[a]] == sentence
                sentence, size, length = sentence + 1, kept, 0
            if is_last or tokens[i].term < 0:
                continue
            length += 1
            node = node_of_term[tokens[i].term]
            if node >= 0:
                if last_seen[node] < sentence - 1:
                    window[size] = node
                    size += 1
                last_seen[node] = sentence

        for node in range(n):
            matrix[node * n + node] = 0
            for other in range(n):
                cell = np.uint32(node * n + other)
                graphs.neighbour[edges], graphs.weight[edges] = other, matrix[cell]
                edges += matrix[cell] > 0
                matrix[cell] = 0
            graphs.edge_first[start + node + 1] = edges
