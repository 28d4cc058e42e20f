"""Florescu and Caragea (2017), "PositionRank: An Unsupervised Approach to Keyphrase Extraction
from Scholarly Documents"."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.centrality import centralities
from keyx_spark.kernels import Array
from keyx_spark.methods.outcome import Outcome
from keyx_spark.methods.phrases.from_words import phrases_from_words
from keyx_spark.methods.window_graph import nouns_and_adjectives, position_weights
from keyx_spark.recipe import Recipe
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text.reader import Batch

WINDOW = 10
LONGEST_PHRASE = 3


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    """PageRank on nouns and adjectives, biased towards the words that come early and often."""
    nodes = nouns_and_adjectives(batch, recipe.settings)
    bias = position_weights(batch)[nodes.term]
    ranking = nodes.ranked(centralities(nodes.graphs(nodes.token, WINDOW), bias)["positionrank"])
    return _by_summed_scores(
        batch, phrases_from_words(batch, ranking, recipe.settings), recipe.settings
    )


def _by_summed_scores(batch: Batch, outcome: Outcome, settings: ExtractionSettings) -> Outcome:
    """A phrase scores the sum of its words, and has at most three unless the user says more."""
    term_score = np.zeros(len(batch.terms.rows) + 1)  # the last row serves tokens without a term
    term_score[outcome.keywords.row] = outcome.keywords.score
    listed = outcome.keyphrases
    if not (
        settings.max_words or settings.min_words > LONGEST_PHRASE or batch.controls.longest_allowed
    ):
        short: Array = outcome.candidates["length"][listed.row] <= LONGEST_PHRASE
        has_short = ragged.reduce_lists(np.logical_or, short, listed.first)
        listed = listed.keep(short | ~ragged.spread(has_short, listed.first))
    phrases = outcome.candidates[listed.row]
    first = ragged.first_of(phrases["length"])
    members = ragged.spread(phrases["token"], first) + ragged.places(first)
    sums = ragged.reduce_lists(np.add, term_score[batch.documents.tokens["term"][members]], first)
    ranking = ragged.rank(listed.first, ragged.share_of_best(sums, listed.first))
    return outcome._replace(keyphrases=ranking._replace(row=listed.row[ranking.row]))
