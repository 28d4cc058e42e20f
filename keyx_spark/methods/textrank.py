"""Mihalcea and Tarau (2004), "TextRank: Bringing Order into Texts"."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.centrality import centralities
from keyx_spark.methods.outcome import Outcome
from keyx_spark.methods.phrases.from_words import phrases_from_words
from keyx_spark.methods.window_graph import nouns_and_adjectives
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch

WINDOW = 2


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    """The top third by PageRank, on the unweighted graph of adjacent nouns and adjectives."""
    nodes = nouns_and_adjectives(batch, recipe.settings)
    graphs = nodes.graphs(nodes.token, WINDOW)
    unweighted = graphs._replace(weight=np.ones_like(graphs.weight))
    ranking = nodes.ranked(centralities(unweighted, np.ones(len(nodes.term)))["pagerank"])
    third = -(-ragged.sizes(nodes.first) // 3)
    return phrases_from_words(batch, ranking.top(third), recipe.settings)
