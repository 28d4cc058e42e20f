"""Chen, Miao and Zhang, "A Graph-Based Keyphrase Extraction Model with Three-Way Decision"."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.cooccurrence import sentence_graphs
from keyx_spark.graph.graphs import most_frequent
from keyx_spark.graph.truss import graph_attribute, truss_attributes
from keyx_spark.kernels import Array
from keyx_spark.methods.outcome import BOUNDARY, NEGATIVE, POSITIVE, Outcome
from keyx_spark.methods.phrases.from_words import phrases_from_words
from keyx_spark.methods.window_graph import position_weights
from keyx_spark.ragged import Ranking
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch, once_per_batch
from keyx_spark.text.word_classes import telling_terms


class Attributes(NamedTuple):
    first: Array
    term: Array
    graph_based: Array  # ga, eq. 4
    position_based: Array  # nga, eq. 5


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    settings, words = recipe.settings, attributes(batch)
    regions = divide(words.first, words.graph_based, settings.threshold)
    ranking = decide(words.first, regions, words.graph_based * words.position_based)
    chosen = ranking._replace(row=words.term[ranking.row]).top(settings.top_words)
    term_regions = np.zeros(len(batch.terms.rows), np.int64)
    term_regions[words.term] = regions
    return phrases_from_words(batch, chosen, settings, term_regions)


@once_per_batch
def attributes(batch: Batch) -> Attributes:
    """The attributes of the candidate words, on the graph of consecutive sentences."""
    chosen = most_frequent(batch.terms, telling_terms(batch))
    graphs, term = sentence_graphs(batch, chosen), np.flatnonzero(chosen)
    graph_based = graph_attribute(truss_attributes(graphs, graphs.neighbour_bits()))
    return Attributes(graphs.first, term, graph_based, position_weights(batch)[term])


def divide(first: Array, graph_based: Array, threshold: float) -> Array:
    """Algorithm 1: by ga, the top Th × n words are positive and the bottom Th × n negative."""
    n = ragged.spread(ragged.sizes(first), first)
    decided = np.floor(threshold * n + 1e-9)  # 0.29 × 100 is just under 29
    place = np.empty(len(n), np.int64)
    place[ragged.rank(first, graph_based).row] = ragged.places(first)
    return np.where(place < decided, POSITIVE, np.where(place >= n - decided, NEGATIVE, BOUNDARY))


def decide(first: Array, regions: Array, combined: Array) -> Ranking:
    """Algorithm 2, for every k at once: the words by region, and within it by ga × nga.

    The first k are then the best of the positive region if Th × n ≥ k; the positive, the boundary
    and the best of the negative region if (1 - Th) × n ≤ k; and otherwise the positive and the best
    of the boundary region. Each region has its own third of the scores.
    """
    by_value = ragged.rank(first, ragged.share_of_best(combined, first))
    by_region = ragged.rank(first, NEGATIVE - regions[by_value.row])
    scores = (by_region.score + by_value.score[by_region.row]) / 3
    return Ranking(first, by_value.row[by_region.row], scores)
