"""The steps of the cascade. Extraction and training both take them, so they see the same rows."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.cheap_features import cheap_features
from keyx_spark.methods.cascade.columns import RICH_ROW, matrix, odds_byte
from keyx_spark.methods.cascade.context_evidence import describe_context
from keyx_spark.methods.cascade.long_documents import level_positions
from keyx_spark.methods.cascade.word_evidence import describe_documents, describe_words
from keyx_spark.methods.cascade.word_features import word_features
from keyx_spark.methods.phrases.acronyms import merge_acronyms
from keyx_spark.methods.phrases.candidates import Candidates, group_candidates
from keyx_spark.methods.phrases.occurrences import list_occurrences
from keyx_spark.model.forest import Forest
from keyx_spark.ragged import Ranking
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text.reader import Batch

# The first stage rejects all but a document's best candidates, and in the worse half of those,
# the ones far behind the best.
LEAST_KEPT = 40
KEPT_PER_KEYPHRASE = 2.5
LEAST_SHARE_OF_BEST = 0.05


class FirstStage(NamedTuple):
    word_rows: Array
    word_scores: Array
    candidates: Candidates
    cheap_rows: Array
    kept: Ranking  # the accepted and the deferred candidates, with the gate's probabilities


def find_candidates(batch: Batch, settings: ExtractionSettings) -> Candidates:
    occurrences = list_occurrences(batch, batch.documents.tokens["role"], settings)
    merge_acronyms(batch, occurrences)
    return group_candidates(batch.documents, occurrences)


def first_stage(
    batch: Batch, words: Forest, gate: Forest, settings: ExtractionSettings
) -> FirstStage:
    word_rows = word_features(batch)
    word_scores = words.probabilities(matrix(word_rows))
    candidates = find_candidates(batch, settings)
    cheap_rows = cheap_features(batch, candidates, word_rows, word_scores)
    most = max(LEAST_KEPT, int(KEPT_PER_KEYPHRASE * settings.top_k))
    kept = ragged.rank(candidates.first, gate.probabilities(matrix(cheap_rows))).top(most)
    is_close = ragged.share_of_best(kept.score, kept.first) >= LEAST_SHARE_OF_BEST
    kept = kept.keep(is_close | (ragged.places(kept.first) < most // 2))
    return FirstStage(word_rows, word_scores, candidates, cheap_rows, kept)


def ranker_features(batch: Batch, stage: FirstStage) -> Array:
    """The RANKER_FEATURES of the kept candidates, but for the lexical memory's."""
    documents, kept = batch.documents, stage.kept
    phrases, gate = stage.candidates.rows.take(kept.row), odds_byte(kept.score)
    rows = np.zeros(len(phrases), RICH_ROW)
    describe_words(
        documents.tokens, documents.words, batch.terms.rows, stage.word_rows, phrases, rows
    )
    describe_documents(
        documents.tokens,
        documents.first,
        documents.words,
        batch.terms.rows,
        phrases,
        kept.first,
        rows,
    )
    describe_context(documents, stage.candidates, kept.row, gate, rows)
    level_positions(documents, kept.first, phrases["count"], rows)
    for name in ("wider_score", "narrower_score", "overlap_score"):  # as a lead over this phrase
        rows[name] = np.where(
            rows[name], (128 + rows[name].astype(np.int16) - gate).clip(1, 255), 0
        )
    place = np.minimum(ragged.places(kept.first), 255).astype(np.uint8)
    share = (255 * ragged.share_of_best(kept.score, kept.first)).astype(np.uint8)
    cheap = matrix(stage.cheap_rows).take(kept.row, axis=0)
    return np.column_stack([cheap, gate, place, share, matrix(rows)])
