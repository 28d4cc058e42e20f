"""Adapts a model to a few labelled documents, as far as held-out ones among them gain by it."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.errors import DataError
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.columns import RANKER_FEATURES
from keyx_spark.methods.cascade.memory import Memory
from keyx_spark.methods.cascade.parts import parts_of
from keyx_spark.model.boosting import Boosting, fit_trees
from keyx_spark.model.cascade_training import Collect, collect_ranker_rows, fold_of, with_memory
from keyx_spark.model.folder import MEMORY_FILE, RANKER_FILE, array_bytes
from keyx_spark.model.forest import Forest
from keyx_spark.model.keyword_classifier import KeywordClassifier, fit_keyword_classifier
from keyx_spark.model.rows import HALVES
from keyx_spark.model.views import FULL
from keyx_spark.recipe import Recipe

ADDED = Boosting(
    trees=0, leaves=8, learning_rate=0.05, least_weight=3, feature_share=0.4, shrinkage=50
)
_TREE_COUNTS = (10, 40, 120)
_FOLDS = 4
# Among a few documents, chance alone often shows a gain. One that counts is this many standard
# errors, over at least this many documents.
_CLEAR_GAIN = 1.5
_LEAST_DOCUMENTS = 5


def adapt_cascade(collect: Collect, recipe: Recipe, seed: int) -> tuple[dict[str, bytes], int]:
    """The ranker and memory files with the documents added, and how many trees that took.

    The first stage stays. If no number of trees helps on held-out documents, so does the rest.
    """
    model, parts = recipe.model, parts_of(recipe.model)
    rows, sightings = collect_ranker_rows(
        collect, recipe, (parts.words,) * HALVES, (parts.gate,) * HALVES
    )
    # The memory already holds the gold of the model's own documents, which would give it away.
    rows = rows[(rows["view"] == FULL) & ~np.isin(rows["document"], model.trained_on)]
    sightings = sightings[~np.isin(sightings["document"], model.trained_on)]
    if len(np.unique(rows["document"][rows["label"] > 0])) < _LEAST_DOCUMENTS:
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

    gains = np.array([_ranking_quality(rows, scores) for scores in after])
    gains -= _ranking_quality(rows, before)
    mean, error = gains.mean(axis=1), gains.std(axis=1, ddof=1) / np.sqrt(gains.shape[1])
    is_clear = mean > _CLEAR_GAIN * error
    if not is_clear.any():
        return {}, 0
    trees = _TREE_COUNTS[int(np.argmax(mean * is_clear))]
    features, entries = with_memory(rows, sightings, known)
    ranker = _grow(model.files[RANKER_FILE], features, rows["label"], trees, seed)
    return {RANKER_FILE: ranker, MEMORY_FILE: array_bytes(entries)}, trees


def is_worth_refitting(rows: Array, start: KeywordClassifier, seed: int) -> bool:
    """Whether a keyword classifier fitted on these rows beats the starting one on held-out ones."""
    fold, accepted = fold_of(rows, 2), np.zeros(len(rows), bool)
    for held_out in range(2):
        training, test = rows[fold != held_out], rows[fold == held_out]
        try:
            fitted = fit_keyword_classifier(
                training["features"], training["label"], start.kind, seed
            )
        except DataError:  # half of the documents are too few to fit one
            return False
        accepted[fold == held_out] = fitted.probabilities(test["features"]) > 0.5
    return _f1(rows["label"], accepted) > _f1(
        rows["label"], start.probabilities(rows["features"]) > 0.5
    )


def _grow(ranker: bytes, features: Array, labels: Array, trees: int, seed: int) -> bytes:
    boosting = ADDED._replace(trees=trees)
    return fit_trees(features, labels, list(RANKER_FEATURES), boosting, seed=seed, start=ranker)


def _ranking_quality(rows: Array, scores: Array) -> Array:
    """For each text, its gold phrases, discounted by their place in its ranking."""
    document = np.unique(rows["document"], return_inverse=True)[1]
    order = np.lexsort([-scores, document])
    place = ragged.places(ragged.first_of(np.bincount(document)))
    return np.bincount(document[order], rows["label"][order] / np.log2(place + 4))


def _f1(labels: Array, accepted: Array) -> float:
    return 2 * labels[accepted].sum() / max(labels.sum() + accepted.sum(), 1)
