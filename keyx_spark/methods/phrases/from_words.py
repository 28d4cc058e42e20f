"""Phrases for the methods that choose words: paper 1, section 8.3.

The papers join adjacent chosen words, and do not say how to rank the result.
"""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.methods.outcome import Outcome
from keyx_spark.methods.phrases.candidates import group_candidates
from keyx_spark.methods.phrases.occurrences import list_occurrences
from keyx_spark.ragged import Ranking
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text import role
from keyx_spark.text.reader import Batch

# Single words are far more frequent than phrases, and far less often wanted.
_SINGLE_WORD_WEIGHT = 0.15
_INNER_OCCURRENCE_WEIGHT = 0.25


def phrases_from_words(
    batch: Batch, chosen: Ranking, settings: ExtractionSettings, regions: Array | None = None
) -> Outcome:
    """Rank the runs of chosen words by their frequency and the sum of their words' scores.

    A run counts if it stands alone at least once, and its occurrences inside longer runs count
    less. With `regions`, one per term, a phrase takes the region of its weakest word.
    """
    documents = batch.documents
    term_score = np.zeros(len(batch.terms.rows) + 1)  # the last row serves tokens without a term
    term_score[chosen.row] = chosen.score
    token_term = documents.tokens["term"]
    token_score = term_score[token_term]
    roles = np.where(token_score > 0, role.CONTENT, role.STOP).astype(np.uint8)
    candidates = group_candidates(documents, list_occurrences(batch, roles, settings))

    rows = candidates.rows
    first = ragged.first_of(rows["length"])
    members = ragged.spread(rows["token"], first) + ragged.places(first)
    frequency = rows["alone"] + _INNER_OCCURRENCE_WEIGHT * (rows["count"] - rows["alone"])
    weight = frequency * ragged.reduce_lists(np.add, token_score[members], first)
    weight[rows["length"] == 1] *= _SINGLE_WORD_WEIGHT
    # A run above the most words, or outside the vocabulary, must not take its parts with it.
    restricted = settings.max_words or batch.controls.longest_allowed
    has_whole = ragged.reduce_lists(np.maximum, rows["alone"], candidates.first) > 0
    if not restricted:
        weight[(rows["alone"] == 0) & ragged.spread(has_whole, candidates.first)] = 0

    ranking = ragged.rank(candidates.first, ragged.share_of_best(weight, candidates.first))
    if regions is not None:
        member_regions = np.append(regions, 0)[token_term[members]]
        regions = ragged.reduce_lists(np.maximum, member_regions, first)
    return Outcome(chosen, ranking.keep(weight[ranking.row] > 0), rows, regions)
