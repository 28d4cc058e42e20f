"""The default method: a sequential three-way decision on candidate phrases.

A word classifier scores the terms. From those scores and other cheap evidence, a small forest, the
gate, accepts, defers or rejects each candidate. A larger one, the ranker, decides the deferred.
"""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.parts import parts_of
from keyx_spark.methods.cascade.selection import distinct
from keyx_spark.methods.cascade.stages import FirstStage, first_stage, ranker_features
from keyx_spark.methods.cascade.wordings import wording_keys
from keyx_spark.methods.outcome import BOUNDARY, NEGATIVE, POSITIVE, Outcome
from keyx_spark.ragged import Ranking
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch

# The first stage alone accepts a candidate from this probability.
ACCEPTED_FROM = 0.9
# The regions of the final probability.
POSITIVE_FROM = 0.5
BOUNDARY_FROM = 0.2


class Decision(NamedTuple):
    stage: FirstStage
    features: Array  # the ranker's, for each of `stage.kept`
    chosen: Ranking  # rows of the candidates


def extract(batch: Batch, recipe: Recipe) -> Outcome:
    stage, _, chosen = decide(batch, recipe)
    regions = np.full(len(stage.candidates.rows), NEGATIVE)
    regions[chosen.row[chosen.score >= BOUNDARY_FROM]] = BOUNDARY
    regions[chosen.row[chosen.score >= POSITIVE_FROM]] = POSITIVE
    keywords = ragged.rank(batch.terms.first, stage.word_scores)
    return Outcome(keywords, chosen, stage.candidates.rows, regions)


def decide(batch: Batch, recipe: Recipe) -> Decision:
    parts = parts_of(recipe.model)
    stage = first_stage(batch, parts.words, parts.gate, recipe.settings)
    kept, phrases = stage.kept, stage.candidates.rows
    remembered = parts.memory.features(wording_keys(batch.documents, phrases.take(kept.row)))
    features = np.hstack([ranker_features(batch, stage), remembered])
    scores, deferred = kept.score.copy(), kept.score < ACCEPTED_FROM
    scores[deferred] = parts.ranker.probabilities(features[deferred])
    ranking = ragged.rank(kept.first, scores)
    ranking = ranking._replace(row=kept.row[ranking.row])
    if not batch.controls.longest_allowed:  # each entry of a vocabulary is a concept of its own
        ranking = distinct(batch.documents, phrases, ranking, recipe.settings.top_k)
    return Decision(stage, features, ranking)
