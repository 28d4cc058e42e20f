"""Features of each term, for the cascade's word classifier."""

import numpy as np

from keyx_spark.graph.cooccurrence import sentence_graphs
from keyx_spark.graph.features import node_features, range_normalised
from keyx_spark.graph.graphs import most_frequent
from keyx_spark.graph.names import KEYWORD_FEATURES
from keyx_spark.graph.sigma import sigma_index
from keyx_spark.graph.truss import graph_attribute, truss_attributes
from keyx_spark.kernels import Array, kernel
from keyx_spark.methods.cascade.columns import WORD_ROW, log_byte, share_byte
from keyx_spark.methods.cascade.long_documents import level_positions
from keyx_spark.text import shape
from keyx_spark.text.reader import Batch
from keyx_spark.text.terms import Terms

# The graph holds a document's most frequent terms; the others have 0 for its features.
GRAPH_NODES = 20
_TOLERANCE = 0.03  # of the centralities' iteration


def word_features(batch: Batch) -> Array:
    """One WORD_ROW per term."""
    terms = batch.terms
    rows = np.zeros(len(terms.rows), WORD_ROW)
    _describe(batch.documents.tokens, batch.documents.words, terms, rows)
    rows["sigma"] = np.minimum(40 * sigma_index(terms), 255)

    chosen = most_frequent(terms, np.ones(len(rows), bool), GRAPH_NODES)
    graphs, term = sentence_graphs(batch, chosen), np.flatnonzero(chosen)
    bits = graphs.neighbour_bits()
    truss = truss_attributes(graphs, bits)
    paper_1_features = node_features(graphs, bits, terms.rows["position_weight"][term], _TOLERANCE)
    values = np.column_stack([paper_1_features, truss["level"], graph_attribute(truss)])
    scaled = (1 + 254 * range_normalised(values, graphs.first)).astype(np.uint8)
    for name, column in zip((*KEYWORD_FEATURES, "truss", "attribute"), scaled.T, strict=True):
        rows[name][term] = column
    level_positions(batch.documents, terms.first, terms.rows["count"], rows)
    return rows


@kernel
def _describe(tokens: Array, words: Array, terms: Terms, rows: Array) -> None:
    """Fill in the features that need no graph and no σ-index."""
    for document in range(len(terms.length)):
        start, end = terms.first[document], terms.first[document + 1]
        length = terms.length[document]
        most, heaviest = 0, 0.0
        for i in range(start, end):
            most = max(most, terms.rows[i].count)
            heaviest = max(heaviest, terms.rows[i].position_weight)
        for i in range(start, end):
            term, row = terms.rows[i], rows[i]
            word = words[tokens[term.token].word]
            row.count, row.length = log_byte(term.count), log_byte(min(length, 8000))
            row.count_share = share_byte(term.count, most)
            row.joined = share_byte(term.joined, term.count)
            row.position = log_byte(term.position)
            row.position_share = share_byte(term.position, length)
            row.spread = share_byte(term.last_position - term.position, length)
            row.position_weight = share_byte(np.sqrt(term.position_weight / heaviest), 1)
            # Half way stands for no evidence, as in a word seen only at a sentence's start.
            row.capitalised = share_byte(term.capitalised + 0.1, term.plain + 0.2)
            row.acronym = word.shape & shape.INNER_CAPITAL != 0 and term.plain > 0
            row.letters, row.frequency = word.length, word.frequency
            row.noun, row.name, row.adjective = word.noun, word.name, word.adjective
            row.verb, row.participle = word.verb, word.participle
