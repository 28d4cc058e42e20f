"""Labelled feature rows: the part of training that runs on the workers, once for each forest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.batching import sort_texts
from keyx_spark.graph.features import keyword_features
from keyx_spark.graph.names import KEYWORD_FEATURES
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
from keyx_spark.methods.cascade.wordings import gold_wordings, of_kind, wording_keys
from keyx_spark.model.forest import Forest
from keyx_spark.model.gold import Gold, read_gold
from keyx_spark.model.views import VIEWS
from keyx_spark.recipe import Recipe
from keyx_spark.text.hashing import BASE
from keyx_spark.text.reader import Batch, Reader

# A document's rows come from forests that were fitted without its half of the documents.
HALVES = 2

# Of a long document's words or candidates, about this many that are not gold are kept.
_SAMPLED_ROWS = 150
_LIKELY_WORD = 0.03


class Labelled(NamedTuple):
    """Documents with gold keyphrases, as columns."""

    document: Array  # int64: a hash of the text, which decides its half, fold and views
    source: Array  # the number of its corpus
    texts: list[Any]
    languages: list[Any]
    gold: list[list[str]]


class Found(NamedTuple):
    first: Array
    features: Array
    label: Array
    weight: Any = 1.0
    wordings: Any = 0
    expected: Any = 0.0


def row_type(kind: str, features: int, wordings: int = 0) -> np.dtype[Any]:
    """`weight` makes up for sampling, and `expected` is the gate's probability."""
    return np.dtype(
        [
            *[("document", "i8"), ("source", "i2"), ("view", "u1"), ("place", "i4")],
            *[("label", "u1"), ("weight", "f4"), ("expected", "f4")],
            *[("features", kind, (features,)), ("wordings", "u8", (wordings,))],
        ]
    )


def in_order(rows: Array) -> Array:
    """The rows in an order that does not depend on how the corpus was partitioned."""
    keys = [rows[name] for name in ("label", "place", "view", "document", "source")]
    order = np.lexsort(keys)
    # Copies of a text tie, though their gold or language may differ. Their bytes decide.
    is_new = np.ones(len(rows) + 1, bool)
    is_new[1:-1] = np.any([key[order[1:]] != key[order[:-1]] for key in keys], axis=0)
    tied = np.flatnonzero(~(is_new[:-1] & is_new[1:]))
    content = rows[order[tied]].view(f"S{rows.itemsize}")
    order[tied] = order[tied][np.lexsort([content, is_new.cumsum()[tied]])]
    return rows[order]


@dataclass(frozen=True)
class RowJob:
    """Turns labelled documents into rows of `dtype`. Plain data, so that it can be broadcast."""

    recipe: Recipe
    dtype = row_type("u1", 0)
    views = len(VIEWS)

    def new_reader(self) -> Reader:
        return Reader(self.recipe.word_lists, self.recipe.settings.candidates == "nouns-adjectives")

    def rows(self, labelled: Labelled, reader: Reader | None = None) -> Array:
        reader = reader or self.new_reader()
        parts = [np.zeros(0, self.dtype)]
        for view, half, members, batch in self._batches(labelled, reader):
            gold = read_gold(reader, batch, [labelled.gold[i] for i in members])
            found = self.find(batch, gold, half)
            rows, owner = (
                np.zeros(len(found.label), self.dtype),
                ragged.spread(members, found.first),
            )
            rows["document"], rows["source"] = labelled.document[owner], labelled.source[owner]
            rows["view"], rows["place"] = view, ragged.places(found.first)
            rows["features"], rows["label"] = found.features, found.label
            rows["weight"], rows["expected"] = found.weight, found.expected
            rows["wordings"] = 0 if VIEWS[view].hidden else found.wordings
            parts.append(rows[rows["weight"] > 0])
        return np.concatenate(parts)

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        raise NotImplementedError

    def _batches(
        self, labelled: Labelled, reader: Reader
    ) -> Iterator[tuple[int, int, Array, Batch]]:
        for number, view in enumerate(VIEWS[: self.views]):
            for half in range(HALVES):
                takes_part = labelled.document // HALVES % view.one_in == 0
                members = np.flatnonzero(takes_part & (labelled.document % HALVES == half))
                texts = [view.part_of(labelled.texts[i]) for i in members]
                languages = [labelled.languages[i] for i in members]
                for part in sort_texts(texts, languages, self.recipe.language)[0]:
                    batch = reader.read(list(map(view.recase, part.texts)), part.language)
                    yield number, half, members[part.rows], view.hiding(batch)


@dataclass(frozen=True)
class KeywordRows(RowJob):
    """Paper 1's training set: each candidate's six features, and whether it is a gold word."""

    dtype = row_type("f4", len(KEYWORD_FEATURES))
    views = 1

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        first, term, values = keyword_features(batch)
        return Found(first, values, gold.has_words(first, batch.terms.rows["key"][term]))


@dataclass(frozen=True)
class WordRows(RowJob):
    dtype = row_type("u1", len(WORD_FEATURES))

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        terms, first = batch.terms.rows, batch.terms.first
        label = gold.has_words(first, terms["key"])
        return Found(first, matrix(word_features(batch)), label, _sampled(terms, first, label))


@dataclass(frozen=True)
class GateRows(RowJob):
    words: tuple[Forest, ...]  # by half
    dtype = row_type("u1", len(CHEAP_FEATURES))

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        word_rows, candidates = word_features(batch), find_candidates(batch, self.recipe.settings)
        scores = self.words[half].probabilities(matrix(word_rows))
        features = matrix(cheap_features(batch, candidates, word_rows, scores))
        first, label = candidates.first, gold.has_phrases(candidates.first, candidates.rows["key"])
        return Found(first, features, label, _sampled(candidates.rows, first, label))


@dataclass(frozen=True)
class RankerRows(RowJob):
    """The lexical memory's columns are left out: the driver fills them in, fold by fold."""

    words: tuple[Forest, ...]
    gate: tuple[Forest, ...]
    dtype = row_type("u1", len(RANKER_FEATURES) - len(MEMORY_FEATURES), len(WORDINGS))

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        stage = first_stage(batch, self.words[half], self.gate[half], self.recipe.settings)
        kept = stage.kept
        phrases = stage.candidates.rows.take(kept.row)
        return Found(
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

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        terms, language = batch.terms, batch.documents.lexicon.language
        scores = self.words[half].probabilities(matrix(word_features(batch)))
        likely, in_gold = scores > _LIKELY_WORD, gold.has_words(terms.first, terms.rows["key"])
        of_words = (
            ragged.owners(terms.first),
            of_kind(terms.rows["key"], "word", language),
            in_gold,
            scores,
        )
        phrase, *of_gold = gold_wordings(gold.read)
        owner, keys, label, expected = (
            np.concatenate([words[likely], phrases])
            for words, phrases in zip(of_words, (gold.owner[phrase], *of_gold), strict=True)
        )
        order = np.argsort(owner, kind="stable")
        first = owner[order].searchsorted(np.arange(len(terms.first)))
        return Found(first, np.zeros(0), label[order], 1.0, keys[order, None], expected[order])


def _sampled(rows: Array, first: Array, label: Array) -> Array:
    """Weights for a sample that favours frequent rows and keeps all gold; 0 for those left out."""
    total = ragged.spread(ragged.reduce_lists(np.add, rows["count"], first), first)
    chance = np.where(label, 1, np.minimum(1, _SAMPLED_ROWS * rows["count"] / total))
    draw = ((rows["key"] + total.astype(np.uint64)) * BASE >> np.uint64(40)) / 2**24
    return np.where(draw < chance, 1 / chance, 0)
