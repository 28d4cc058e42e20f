"""Fits the cascade's forests and lexical memory. Each learns from held-out output of the last."""

from collections.abc import Callable, Collection

import numpy as np

from keyx_spark.errors import DataError
from keyx_spark.kernels import Array, records
from keyx_spark.methods.cascade.columns import (
    CHEAP_FEATURES,
    MEMORY_FEATURES,
    OWN_WORDINGS,
    RANKER_FEATURES,
    WORD_FEATURES,
)
from keyx_spark.methods.cascade.memory import ENTRY, Memory, sum_by_key, worth_keeping
from keyx_spark.model.boosting import Boosting, fit_trees
from keyx_spark.model.cascade_rows import GateRows, RankerRows, WordingRows, WordRows
from keyx_spark.model.folder import GATE_FILE, MEMORY_FILE, RANKER_FILE, WORDS_FILE, array_bytes
from keyx_spark.model.forest import Forest
from keyx_spark.model.rows import HALVES, RowJob
from keyx_spark.model.views import FULL
from keyx_spark.recipe import Recipe

# Runs a job over the whole corpus, and returns its rows in order.
Collect = Callable[[RowJob], Array]

WORDS = Boosting(trees=20, leaves=16, learning_rate=0.35, least_weight=5)
GATE = Boosting(trees=24, leaves=16, learning_rate=0.35, least_weight=2)
RANKER = Boosting(
    trees=360,
    leaves=16,
    learning_rate=0.065,
    least_weight=3,
    feature_share=0.25,
    row_share=0.7,
    shrinkage=20,
)
MEMORY_FOLDS = 12
SIGHTING = records(key="u8", gold="f4", expected="f4", document="i8")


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
    rows, sightings = collect_ranker_rows(collect, recipe, words_by_half, gate_by_half)
    _require_both_labels(rows)
    features, memory = with_memory(rows, sightings, np.zeros(0, ENTRY))
    ranker = _fit(rows, features, RANKER_FEATURES, RANKER, seed, without)
    return {
        WORDS_FILE: words,
        GATE_FILE: gate,
        RANKER_FILE: ranker,
        MEMORY_FILE: array_bytes(memory),
    }


def collect_ranker_rows(
    collect: Collect, recipe: Recipe, words: tuple[Forest, ...], gate: tuple[Forest, ...]
) -> tuple[Array, Array]:
    """The ranker's rows, and the SIGHTING rows that the lexical memory is counted from."""
    rows = collect(RankerRows(recipe, words, gate))
    sightings = []
    for source, width in ((rows, len(OWN_WORDINGS)), (collect(WordingRows(recipe, words)), 1)):
        keys = source["wordings"][:, :width]
        row, column = np.nonzero((keys != 0) & (source["view"] == FULL)[:, None])
        part = np.empty(len(row), SIGHTING)
        part["key"], part["document"] = keys[row, column], source["document"][row]
        part["gold"], part["expected"] = source["label"][row], source["expected"][row]
        sightings.append(part)
    return rows, np.concatenate(sightings)


def with_memory(rows: Array, sightings: Array, known: Array) -> tuple[Array, Array]:
    """The ranker's features, and the memory of all the sightings added to what is known.

    A row's own memory features come from the other folds only, or they would give its label away.
    """
    fold, sighting_fold = fold_of(rows, MEMORY_FOLDS), fold_of(sightings, MEMORY_FOLDS)
    total = sum_by_key(known, sightings)
    entry = total["key"].searchsorted(sightings["key"])
    features = np.zeros((len(rows), len(MEMORY_FEATURES)), np.uint8)
    for i in range(MEMORY_FOLDS):
        others, own = total.copy(), sighting_fold == i
        for name in ("gold", "expected"):
            others[name] -= np.bincount(entry[own], sightings[name][own], len(total))
            others[name] = others[name].clip(min=0)
        features[fold == i] = Memory(worth_keeping(others)).features(rows["wordings"][fold == i])
    return np.hstack([rows["features"], features]), worth_keeping(total)


def fold_of(rows: Array, folds: int) -> Array:
    return (rows["document"] >> 16) % folds


def corpus_weights(rows: Array) -> Array:
    """A row counts less by the square root of its corpus's size, lest a small corpus drown."""
    documents = np.bincount(
        rows["source"][(rows["place"] == 0) & (rows["view"] == FULL)],
        minlength=rows["source"].max() + 1,
    )
    weights = 1 / np.sqrt(np.maximum(documents, 1))
    return (weights * documents.sum() / max((weights * documents).sum(), 1e-9))[rows["source"]]


def _require_both_labels(rows: Array) -> None:
    if not 0 < rows["label"].sum() < len(rows):
        raise DataError(
            "No gold keyphrase is among its document's candidate phrases, or nothing else is, so "
            "the cascade has nothing to learn. Check the text and keyphrases columns."
        )


def _fit_stage(
    rows: Array, names: dict[str, str], boosting: Boosting, seed: int, without: Collection[str]
) -> tuple[bytes, tuple[Forest, ...]]:
    """The forest of all the rows, and for each half of the documents, the forest of the other."""
    _require_both_labels(rows)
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
