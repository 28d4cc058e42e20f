"""Litvak, Last, Aizenman, Gobits and Kandel (2011), "DegExt: A Language-Independent Graph-Based
Keyphrase Extractor"."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.methods.outcome import Outcome
from keyx_spark.methods.phrases.from_words import phrases_from_words
from keyx_spark.methods.window_graph import Nodes
from keyx_spark.recipe import Recipe
from keyx_spark.text import gap
from keyx_spark.text.reader import Batch


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    """The words of highest degree, in plus out, on a directed graph without weights.

    An edge leads from each content word to the next one in its sentence.
    """
    nodes = Nodes.of(batch, np.ones(len(batch.terms.rows), bool))
    count = len(nodes.term)
    sentences = np.cumsum(batch.documents.tokens["gap"] & gap.SENTENCE > 0)
    sentence = sentences[nodes.token] + ragged.owners(nodes.first)[nodes.node]
    source, target = nodes.node[:-1], nodes.node[1:]
    linked = (sentence[:-1] == sentence[1:]) & (source != target)
    edges = np.unique(source[linked] * count + target[linked])
    degree = np.bincount(np.concatenate(np.divmod(edges, max(count, 1))), minlength=count)
    chosen = nodes.ranked(degree).top(recipe.settings.top_words)
    return phrases_from_words(batch, chosen, recipe.settings)
