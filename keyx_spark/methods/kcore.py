"""Rousseau and Vazirgiannis (2015), "Main Core Retention on Graph-of-Words for Single-Document
Keyword Extraction"."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.cohesion import coreness
from keyx_spark.graph.graphs import Graphs
from keyx_spark.methods.outcome import Outcome
from keyx_spark.methods.phrases.from_words import phrases_from_words
from keyx_spark.methods.window_graph import nouns_and_adjectives
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch

WINDOW = 4


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    """The weighted main core, with the window sliding over the nouns and adjectives alone.

    The core is a set. Here its words are ordered by weighted degree.
    """
    nodes = nouns_and_adjectives(batch, recipe.settings)
    graphs = _with_parallel_edges(nodes.graphs(np.arange(len(nodes.node)), WINDOW))
    cores = coreness(graphs)
    in_main = cores == ragged.spread(
        ragged.reduce_lists(np.maximum, cores, nodes.first), nodes.first
    )
    ranking = nodes.ranked(graphs.degree * in_main)
    size = ragged.sizes(ragged.kept_first(nodes.first, in_main))
    return phrases_from_words(batch, ranking.top(size), recipe.settings)


def _with_parallel_edges(graphs: Graphs) -> Graphs:
    """An edge of weight w as w edges, so that plain degrees and cores are the weighted ones."""
    times = graphs.weight.astype(np.int64)
    neighbour = graphs.neighbour.repeat(times)
    edge_first = ragged.first_of(times)[graphs.edge_first]
    return Graphs(graphs.first, edge_first, neighbour, np.ones(len(neighbour), np.float32))
