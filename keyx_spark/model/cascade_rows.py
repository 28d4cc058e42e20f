"""The labelled rows that each of the cascade's forests, and its lexical memory, learns from."""

from dataclasses import dataclass

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.cheap_features import cheap_features
from keyx_spark.methods.cascade.columns import (
    CHEAP_FEATURES,
    MEMORY_FEATURES,
    RANKER_FEATURES,
    WORD_FEATURES,
    WORDINGS,
    matrix,
)
from keyx_spark.methods.cascade.stages import find_candidates, first_stage, ranker_features
from keyx_spark.methods.cascade.word_features import word_features
from keyx_spark.methods.cascade.wordings import as_wordings, gold_wordings, wording_keys
from keyx_spark.model.forest import Forest
from keyx_spark.model.gold import Gold
from keyx_spark.model.rows import BatchRows, RowJob, row_type
from keyx_spark.text.hashing import BASE
from keyx_spark.text.reader import Batch

# Of a long document's words or candidates, about this many that are not gold are kept.
_SAMPLED_ROWS = 150
# The lexical memory learns only from words that the word classifier scores above this.
_LIKELY_WORD = 0.03


@dataclass(frozen=True)
class WordRows(RowJob):
    """A sample of the terms, and whether each is a gold word."""

    dtype = row_type("u1", len(WORD_FEATURES))

    def find(self, batch: Batch, gold: Gold, half: int) -> BatchRows:
        terms, first = batch.terms.rows, batch.terms.first
        label = gold.has_words(first, terms["key"])
        return BatchRows(
            first, matrix(word_features(batch)), label, _sample_weights(terms, first, label)
        )


@dataclass(frozen=True)
class GateRows(RowJob):
    """A sample of the candidates, and whether each is a gold phrase."""

    words: tuple[Forest, ...]  # by half
    dtype = row_type("u1", len(CHEAP_FEATURES))

    def find(self, batch: Batch, gold: Gold, half: int) -> BatchRows:
        word_rows, candidates = word_features(batch), find_candidates(batch, self.recipe.settings)
        scores = self.words[half].probabilities(matrix(word_rows))
        features = matrix(cheap_features(batch, candidates, word_rows, scores))
        first, label = candidates.first, gold.has_phrases(candidates.first, candidates.rows["key"])
        return BatchRows(first, features, label, _sample_weights(candidates.rows, first, label))


@dataclass(frozen=True)
class RankerRows(RowJob):
    """The candidates that the gate keeps. The driver adds their memory features, fold by fold."""

    words: tuple[Forest, ...]
    gate: tuple[Forest, ...]
    dtype = row_type("u1", len(RANKER_FEATURES) - len(MEMORY_FEATURES), len(WORDINGS))

    def find(self, batch: Batch, gold: Gold, half: int) -> BatchRows:
        stage = first_stage(batch, self.words[half], self.gate[half], self.recipe.settings)
        kept = stage.kept
        phrases = stage.candidates.rows.take(kept.row)
        return BatchRows(
            kept.first,
            ranker_features(batch, stage),
            gold.has_phrases(kept.first, phrases["key"]),
            wordings=wording_keys(batch.documents, phrases),
            expected=kept.score,
        )


@dataclass(frozen=True)
class WordingRows(RowJob):
    """What the lexical memory learns from words and from the gold itself, one wording a row."""

    words: tuple[Forest, ...]
    dtype = row_type("u1", 0, 1)
    views = 1

    def find(self, batch: Batch, gold: Gold, half: int) -> BatchRows:
        terms, language = batch.terms, batch.documents.lexicon.language
        scores = self.words[half].probabilities(matrix(word_features(batch)))
        likely, in_gold = scores > _LIKELY_WORD, gold.has_words(terms.first, terms.rows["key"])
        word_keys = as_wordings(terms.rows["key"], "word", language)
        phrase, gold_keys, outcome, expectation = gold_wordings(gold.tokenized)
        owner = np.concatenate([ragged.owners(terms.first)[likely], gold.owner[phrase]])
        keys = np.concatenate([word_keys[likely], gold_keys])
        label = np.concatenate([in_gold[likely], outcome])
        expected = np.concatenate([scores[likely], expectation])
        order = np.argsort(owner, kind="stable")
        first = owner[order].searchsorted(np.arange(len(terms.first)))
        return BatchRows(
            first, np.zeros(0), label[order], wordings=keys[order, None], expected=expected[order]
        )


def _sample_weights(rows: Array, first: Array, label: Array) -> Array:
    """Weights for a sample that favours frequent rows and keeps all gold; 0 for those left out."""
    total = ragged.spread(ragged.reduce_lists(np.add, rows["count"], first), first)
    chance = np.where(label, 1, np.minimum(1, _SAMPLED_ROWS * rows["count"] / total))
    # Uniform in [0, 1), and from a hash so that it does not depend on the batch.
    draw = ((rows["key"] + total.astype(np.uint64)) * BASE >> np.uint64(40)) / 2**24
    return np.where(draw < chance, 1 / chance, 0)
