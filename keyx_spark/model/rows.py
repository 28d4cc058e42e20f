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
from keyx_spark.model.gold import Gold, read_gold
from keyx_spark.model.views import VIEWS
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch, Reader

# A document's rows come from forests that were fitted without its half of the documents.
HALVES = 2


class Labelled(NamedTuple):
    """Documents with gold keyphrases, as columns."""

    document: Array  # int64: a hash of the text, which decides its half, fold and views
    source: Array  # the number of its corpus
    texts: list[Any]
    languages: list[Any]
    gold: list[list[str]]


class BatchRows(NamedTuple):
    """A job's rows for one batch, as columns of `row_type`. A number stands for every row."""

    first: Array
    features: Array
    label: Array
    weight: Array | float = 1.0  # 0 leaves the row out
    wordings: Array | int = 0
    expected: Array | float = 0.0


def row_type(feature_type: str, features: int, wordings: int = 0) -> np.dtype[Any]:
    """The record of a row with that many features and hashes of wordings.

    `place` numbers the rows of one view of a document, and `weight` makes up for sampling.
    `expected` is the label's probability as judged without the lexical memory.
    """
    return np.dtype(
        [
            *[("document", "i8"), ("source", "i2"), ("view", "u1"), ("place", "i4")],
            *[("label", "u1"), ("weight", "f4"), ("expected", "f4")],
            *[("features", feature_type, (features,)), ("wordings", "u8", (wordings,))],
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
    views = len(VIEWS)  # how many of them are read, from the first

    def new_reader(self) -> Reader:
        return Reader(self.recipe.word_lists, self.recipe.uses_tagger)

    def rows(self, labelled: Labelled, reader: Reader | None = None) -> Array:
        reader = reader or self.new_reader()
        parts = [np.zeros(0, self.dtype)]
        for view, half, members, batch in self._batches(labelled, reader):
            gold = read_gold(reader, batch, [labelled.gold[i] for i in members])
            found = self.find(batch, gold, half)
            rows = np.zeros(len(found.label), self.dtype)
            owner = ragged.spread(members, found.first)
            rows["document"], rows["source"] = labelled.document[owner], labelled.source[owner]
            rows["view"], rows["place"] = view, ragged.places(found.first)
            rows["features"], rows["label"] = found.features, found.label
            rows["weight"], rows["expected"] = found.weight, found.expected
            rows["wordings"] = 0 if VIEWS[view].hidden else found.wordings
            parts.append(rows[rows["weight"] > 0])
        return np.concatenate(parts)

    def find(self, batch: Batch, gold: Gold, half: int) -> BatchRows:
        """The rows of a batch whose documents all belong to that half."""
        raise NotImplementedError

    def _batches(
        self, labelled: Labelled, reader: Reader
    ) -> Iterator[tuple[int, int, Array, Batch]]:
        """Each batch, after its view, its half and the rows of `labelled` that it holds."""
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

    def find(self, batch: Batch, gold: Gold, half: int) -> BatchRows:
        first, term, values = keyword_features(batch)
        return BatchRows(first, values, gold.has_words(first, batch.terms.rows["key"][term]))
