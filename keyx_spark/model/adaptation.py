"""Adapts a model to a few labelled documents, as far as held-out ones among them gain by it."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.columns import RANKER_FEATURES
from keyx_spark.methods.cascade.memory import Memory
from keyx_spark.methods.cascade.parts import parts_of
from keyx_spark.model.boosting import Boosting, fit_trees
from keyx_spark.model.cascade_training import Collect, collect_ranker_rows, fold_of, with_memory
from keyx_spark.model.folder import MEMORY_FILE, RANKER_FILE, array_bytes
from keyx_spark.model.forest import Forest
from keyx_spark.model.keyword_classifier import (
    KeywordClassifier,
    can_balance,
    fit_keyword_classifier,
)
from keyx_spark.model.rows import HALVES
from keyx_spark.model.views import FULL
from keyx_spark.recipe import Recipe

ADDED = Boosting(
    trees=0, leaves=8, learning_rate=0.05, least_weight=3, feature_share=0.4, shrinkage=50
)
_TREE_COUNTS = (10, 40, 120)
_FOLDS = 4


def adapt_cascade(collect: Collect, recipe: Recipe, seed: int) -> tuple[dict[str, bytes], int]:
    """The ranker and memory files with the documents added, and how many trees that took.

    The first stage stays. If no number of trees helps on held-out documents, so does the rest.
    """
    model, parts = recipe.model, parts_of(recipe.model)
    rows, sightings = collect_ranker_rows(
        collect, recipe, (parts.words,) * HALVES, (parts.gate,) * HALVES
    )
    rows = rows[rows["view"] == FULL]
    if not rows["label"].any():
        return {}, 0
    known, fold = model.array(MEMORY_FILE), fold_of(rows, _FOLDS)
    before = parts.ranker.probabilities(
        np.hstack([rows["features"], parts.memory.features(rows["wordings"])])
    )
    after = np.tile(before, (len(_TREE_COUNTS), 1))
    for held_out in np.unique(fold):
        training, test = rows[fold != held_out], rows[fold == held_out]
        if not training["label"].any():
            continue
        features, entries = with_memory(
            training, sightings[fold_of(sightings, _FOLDS) != held_out], known
        )
        unseen = np.hstack([test["features"], Memory(entries).features(test["wordings"])])
        ranker, grown = model.files[RANKER_FILE], 0
        for i, trees in enumerate(_TREE_COUNTS):
            ranker, grown = _grow(ranker, features, training["label"], trees - grown, seed), trees
            after[i, fold == held_out] = Forest(ranker).probabilities(unseen)

    gains = [_ranking_quality(rows, scores) - _ranking_quality(rows, before) for scores in after]
    if max(gains) <= 0:
        return {}, 0
    trees = _TREE_COUNTS[int(np.argmax(gains))]
    features, entries = with_memory(rows, sightings, known)
    ranker = _grow(model.files[RANKER_FILE], features, rows["label"], trees, seed)
    return {RANKER_FILE: ranker, MEMORY_FILE: array_bytes(entries)}, trees


def is_worth_refitting(rows: Array, start: KeywordClassifier, seed: int) -> bool:
    """Whether a keyword classifier fitted on these rows beats the starting one on held-out ones."""
    fold, accepted = fold_of(rows, 2), np.zeros(len(rows), bool)
    for held_out in range(2):
        training, test = rows[fold != held_out], rows[fold == held_out]
        if not can_balance(training["label"]):
            return False
        fitted = fit_keyword_classifier(training["features"], training["label"], start.kind, seed)
        accepted[fold == held_out] = fitted.probabilities(test["features"]) > 0.5
    return _f1(rows["label"], accepted) > _f1(
        rows["label"], start.probabilities(rows["features"]) > 0.5
    )


def _grow(ranker: bytes, features: Array, labels: Array, trees: int, seed: int) -> bytes:
    boosting = ADDED._replace(trees=trees)
    return fit_trees(features, labels, list(RANKER_FEATURES), boosting, seed=seed, start=ranker)


def _ranking_quality(rows: Array, scores: Array) -> float:
    """Gold phrases, discounted by their place in their document's ranking."""
    document = np.cumsum(rows["place"] == 0)
    order = np.lexsort([-scores, document])
    place = ragged.places(ragged.first_of(np.bincount(document)))
    return float((rows["label"][order] / np.log2(place + 4)).sum())


def _f1(labels: Array, accepted: Array) -> float:
    return 2 * labels[accepted].sum() / max(labels.sum() + accepted.sum(), 1)
