"""Paper 1, sections 5 and 6: the six features of a candidate keyword, range-normalised."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.centrality import EXACT, centralities
from keyx_spark.graph.cohesion import clustering, coreness
from keyx_spark.graph.cooccurrence import sentence_graphs
from keyx_spark.graph.graphs import Graphs, most_frequent
from keyx_spark.graph.names import KEYWORD_FEATURES
from keyx_spark.graph.sigma import sigma_candidates
from keyx_spark.kernels import Array
from keyx_spark.text.reader import Batch, once_per_batch
from keyx_spark.text.word_classes import telling_terms

# Iterated values that differ by less than this share are equal but for rounding.
_CONSTANT = 1e-7


class KeywordFeatures(NamedTuple):
    first: Array
    term: Array
    values: Array  # float32 (candidates, KEYWORD_FEATURES)


@once_per_batch
def keyword_features(batch: Batch) -> KeywordFeatures:
    """The features of the σ-index candidates, less common verbs and the like, and isolated ones."""
    chosen = most_frequent(batch.terms, telling_terms(batch, among=sigma_candidates(batch.terms)))
    graphs, term = sentence_graphs(batch, chosen), np.flatnonzero(chosen)
    weight = batch.terms.rows["position_weight"][term]
    values = node_features(graphs, graphs.neighbour_bits(), weight)
    kept = graphs.connected()
    first = ragged.kept_first(graphs.first, kept)
    return KeywordFeatures(first, term[kept], range_normalised(values[kept], first))


def node_features(
    graphs: Graphs, bits: Array, position_weight: Array, tolerance: float = EXACT
) -> Array:
    """(nodes, KEYWORD_FEATURES), not normalised."""
    central = centralities(graphs, position_weight, tolerance)
    cohesive = {"coreness": coreness(graphs), "clustering": clustering(graphs, bits)}
    return np.column_stack(
        [cohesive[name] if name in cohesive else central[name] for name in KEYWORD_FEATURES]
    )


def range_normalised(values: Array, first: Array) -> Array:
    """(x - min) / (max - min) for each document and column; 1 where a column is constant."""
    low = ragged.reduce_lists(np.minimum, values, first)
    high = ragged.reduce_lists(np.maximum, values, first)
    varies = high - low > _CONSTANT * high
    scale = np.divide(1, high - low, out=np.zeros_like(high), where=varies)
    below_best = (ragged.spread(high, first) - values) * ragged.spread(scale, first)
    return np.maximum(1 - below_best, 0).astype(np.float32)
