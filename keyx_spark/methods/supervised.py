"""Duari and Bhatnagar, "Complex Network based Supervised Keyword Extractor"."""

from keyx_spark import ragged
from keyx_spark.graph.features import keyword_features
from keyx_spark.methods.outcome import Outcome
from keyx_spark.methods.phrases.from_words import phrases_from_words
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch

ACCEPTED_ABOVE = 0.5


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    """The candidates that the classifier accepts, and the phrases that they form."""
    features = keyword_features(batch)
    probabilities = recipe.model.keyword_classifier.probabilities(features.values)
    ranking = ragged.rank(features.first, probabilities)
    ranking = ranking._replace(row=features.term[ranking.row])
    return phrases_from_words(batch, ranking.keep(ranking.score > ACCEPTED_ABOVE), recipe.settings)
