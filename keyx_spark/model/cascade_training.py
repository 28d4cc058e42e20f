"""Fits the cascade's three forests and its lexical memory, each on rows that the last left unseen."""

from collections.abc import Callable, Collection

import numpy as np

from keyx_spark.errors import DataError
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.columns import CHEAP_FEATURES, RANKER_FEATURES, WORD_FEATURES
from keyx_spark.methods.cascade.memory import ENTRY, Memory, added, count_wordings
from keyx_spark.model.boosting import Boosting, fit_trees
from keyx_spark.model.folder import GATE_FILE, MEMORY_FILE, RANKER_FILE, WORDS_FILE, array_bytes
from keyx_spark.model.forest import Forest
from keyx_spark.model.rows import HALVES, GateRows, RankerRows, RowJob, WordRows
from keyx_spark.recipe import Recipe

# Runs a job over the whole corpus, and returns its rows in order.
Collect = Callable[[RowJob], Array]

WORDS = Boosting(trees=30, leaves=16, learning_rate=0.3, least_weight=5)
GATE = Boosting(trees=30, leaves=20, learning_rate=0.3, least_weight=2)
RANKER = Boosting(
    trees=400, leaves=24, learning_rate=0.05, least_weight=3, feature_share=0.4, shrinkage=20
)
MEMORY_FOLDS = 5


def fit_cascade(
    collect: Collect, recipe: Recipe, seed: int, without: Collection[str] = ()
) -> dict[str, bytes]:
    """The cascade's files. `without` names feature groups to leave out, to measure their gain."""
    words, words_by_half = _fit_stage(
        collect(WordRows(recipe)), WORD_FEATURES, WORDS, seed, without
    )
    gate_rows = collect(GateRows(recipe, words_by_half))
    gate, gate_by_half = _fit_stage(gate_rows, CHEAP_FEATURES, GATE, seed, without)
    del gate_rows
    rows = collect(RankerRows(recipe, words_by_half, gate_by_half))
    features, memory = with_memory(rows, np.zeros(0, ENTRY))
    ranker = _fit(rows, features, RANKER_FEATURES, RANKER, seed, without)
    return {
        WORDS_FILE: words,
        GATE_FILE: gate,
        RANKER_FILE: ranker,
        MEMORY_FILE: array_bytes(memory),
    }


def with_memory(rows: Array, known: Array) -> tuple[Array, Array]:
    """The ranker's features, and the memory of all the rows added to what is known.

    A row's own rates come from the other folds only, or they would give its label away.
    """
    fold = fold_of(rows, MEMORY_FOLDS)
    rates = np.zeros(rows["wordings"].shape, np.uint8)
    for held_out in range(MEMORY_FOLDS):
        memory = Memory(remembered(rows, fold != held_out, known))
        rates[fold == held_out] = memory.rates(rows["wordings"][fold == held_out])
    return np.hstack([rows["features"], rates]), remembered(rows, fold >= 0, known)


def remembered(rows: Array, wanted: Array, known: Array) -> Array:
    gold, expected = rows["label"][wanted], rows["expected"][wanted]
    return added(known, count_wordings(rows["wordings"][wanted], gold, expected))


def fold_of(rows: Array, folds: int) -> Array:
    return (rows["document"] >> 16) % folds


def corpus_weights(rows: Array) -> Array:
    """Each corpus counts by the square root of its size, so that a small one is not drowned."""
    documents = np.bincount(rows["source"][rows["place"] == 0], minlength=rows["source"].max() + 1)
    weights = 1 / np.sqrt(np.maximum(documents, 1))
    return (weights * documents.sum() / max((weights * documents).sum(), 1e-9))[rows["source"]]


def _fit_stage(
    rows: Array, names: dict[str, str], boosting: Boosting, seed: int, without: Collection[str]
) -> tuple[bytes, tuple[Forest, ...]]:
    """The forest of all the rows, and for each half of the documents, the forest of the other."""
    if not 0 < rows["label"].sum() < len(rows):
        raise DataError(
            "No gold keyphrase occurs in its document's text, or nothing else does, so there is "
            "nothing to learn. Check the text and keyphrases columns."
        )
    by_half = []
    for half in range(HALVES):
        others = rows[rows["document"] % HALVES != half]
        if not 0 < others["label"].sum() < len(others):
            others = rows
        by_half.append(Forest(_fit(others, others["features"], names, boosting, seed, without)))
    return _fit(rows, rows["features"], names, boosting, seed, without), tuple(by_half)


def _fit(
    rows: Array,
    features: Array,
    names: dict[str, str],
    boosting: Boosting,
    seed: int,
    without: Collection[str],
) -> bytes:
    features = features * np.array([group not in without for group in names.values()], np.uint8)
    weights = rows["weight"] * corpus_weights(rows)
    return fit_trees(features, rows["label"], list(names), boosting, seed=seed, weights=weights)
