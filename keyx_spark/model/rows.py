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
    MEMORY_KEYS,
    RANKER_FEATURES,
    WORD_FEATURES,
    matrix,
)
from keyx_spark.methods.cascade.memory import wording_keys
from keyx_spark.methods.cascade.stages import find_candidates, first_stage, ranker_features
from keyx_spark.methods.cascade.word_features import word_features
from keyx_spark.model.forest import Forest
from keyx_spark.model.gold import Gold, read_gold
from keyx_spark.recipe import Recipe
from keyx_spark.text.hashing import BASE
from keyx_spark.text.language.traits import Trait
from keyx_spark.text.reader import Batch, Reader

# A document's rows come from forests that were fitted without its half of the documents.
HALVES = 2
# Some documents are also read as if their language had no word classes and no lexical memory, or
# not even word frequencies, so that such languages rank well.
FULL, NO_CLASSES, NO_LISTS = range(3)
_HIDDEN = {FULL: (), NO_CLASSES: tuple(Trait)[1:], NO_LISTS: tuple(Trait)}
_ONE_IN = {FULL: 1, NO_CLASSES: 3, NO_LISTS: 13}
# Of a long document's words or candidates, about this many that are not gold are kept.
_SAMPLED_ROWS = 150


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
    return rows[
        np.lexsort([rows[name] for name in ("label", "place", "view", "document", "source")])
    ]


@dataclass(frozen=True)
class RowJob:
    """Turns labelled documents into rows of `dtype`. Plain data, so that it can be broadcast."""

    recipe: Recipe
    dtype = row_type("u1", 0)
    views = (FULL, NO_CLASSES, NO_LISTS)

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
            rows["wordings"] = found.wordings if view == FULL else 0
            parts.append(rows[rows["weight"] > 0])
        return np.concatenate(parts)

    def find(self, batch: Batch, gold: Gold, half: int) -> Found:
        raise NotImplementedError

    def _batches(
        self, labelled: Labelled, reader: Reader
    ) -> Iterator[tuple[int, int, Array, Batch]]:
        for view in self.views:
            for half in range(HALVES):
                takes_part = labelled.document // HALVES % _ONE_IN[view] == 0
                members = np.flatnonzero(takes_part & (labelled.document % HALVES == half))
                texts = [labelled.texts[i] for i in members]
                languages = [labelled.languages[i] for i in members]
                for part in sort_texts(texts, languages, self.recipe.language)[0]:
                    batch = reader.read(part.texts, part.language)
                    yield view, half, members[part.rows], _hiding(batch, _HIDDEN[view])


@dataclass(frozen=True)
class KeywordRows(RowJob):
    """Paper 1's training set: each candidate's six features, and whether it is a gold word."""

    dtype = row_type("f4", len(KEYWORD_FEATURES))
    views = (FULL,)  # type: ignore[assignment]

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
    dtype = row_type("u1", len(RANKER_FEATURES) - len(MEMORY_KEYS), len(MEMORY_KEYS))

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


def _hiding(batch: Batch, traits: tuple[Trait, ...]) -> Batch:
    if not traits:
        return batch
    words = batch.documents.words.copy()
    for trait in traits:
        words[trait.name.lower()] = 0
    return batch._replace(documents=batch.documents._replace(words=words))


def _sampled(rows: Array, first: Array, label: Array) -> Array:
    """Weights for a sample that favours frequent rows and keeps all gold; 0 for those left out."""
    total = ragged.spread(ragged.reduce_lists(np.add, rows["count"], first), first)
    chance = np.where(label, 1, np.minimum(1, _SAMPLED_ROWS * rows["count"] / total))
    draw = ((rows["key"] + total.astype(np.uint64)) * BASE >> np.uint64(40)) / 2**24
    return np.where(draw < chance, 1 / chance, 0)
