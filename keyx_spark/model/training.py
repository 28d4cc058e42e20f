"""Trains a model on the driver, from rows that `collect` brings from wherever the corpus is."""

import hashlib
from typing import Any

import numpy as np

from keyx_spark.errors import DataError, UsageError
from keyx_spark.graph.names import KEYWORD_FEATURES
from keyx_spark.kernels import Array
from keyx_spark.methods.cascade.parts import FEATURES
from keyx_spark.model.adaptation import adapt_cascade, is_worth_refitting
from keyx_spark.model.cascade_training import Collect, fit_cascade
from keyx_spark.model.folder import KEYWORD_CLASSIFIER, MANIFEST, TRAINED_ON, Model, array_bytes
from keyx_spark.model.keyword_classifier import fit_keyword_classifier
from keyx_spark.model.rows import KeywordRows
from keyx_spark.recipe import Recipe
from keyx_spark.settings.training import ADAPTED_BELOW, TrainingSettings


def train_model(
    collect: Collect, documents: Array, recipe: Recipe, settings: TrainingSettings, **facts: Any
) -> Model:
    """`documents` holds the hash of each training text, and `facts` go into the manifest."""
    start, adapt = recipe.model, settings.adapt
    if adapt is None:
        adapt = recipe.settings.model is not None or len(documents) < ADAPTED_BELOW
    if adapt and settings.cascade and not start.has_cascade:
        raise UsageError("The starting model has no cascade to adapt. Train with --no-adapt.")
    rows = collect(KeywordRows(recipe))
    if not rows["label"].any():
        raise DataError(
            "No word of a gold keyphrase occurs in its document's text, so there is nothing to "
            "learn. Check the text and keyphrases columns."
        )
    files = {name: data for name, data in start.files.items() if name != MANIFEST} if adapt else {}
    facts |= {"documents": len(documents), "seed": settings.seed}
    facts |= {"keyword_rows": len(rows), "gold_keyword_rows": int(rows["label"].sum())}

    is_comparable = adapt and start.manifest["classifier"] == settings.classifier
    if not is_comparable or is_worth_refitting(rows, start.keyword_classifier, settings.seed):
        fitted = fit_keyword_classifier(
            rows["features"], rows["label"], settings.classifier, settings.seed
        )
        files[KEYWORD_CLASSIFIER] = fitted.data
    del rows
    if not settings.cascade:
        files = {KEYWORD_CLASSIFIER: files[KEYWORD_CLASSIFIER]}
    elif adapt:
        changed, facts["added_trees"] = adapt_cascade(collect, recipe, settings.seed)
        files |= changed
    else:
        files |= fit_cascade(collect, recipe, settings.seed)
    if adapt:
        facts["adapted_from"] = start.checksum
        facts["known_documents"] = int(np.isin(documents, start.trained_on).sum())
        # A model lists only what it has learned from, so that the rest can adapt it later.
        if all(content == start.files.get(name) for name, content in files.items()):
            documents = documents[:0]
        documents = np.concatenate([documents, start.trained_on])
    return assemble(files, documents, recipe, settings.classifier, facts)


def assemble(
    files: dict[str, bytes],
    documents: Array,
    recipe: Recipe,
    classifier: str,
    facts: dict[str, Any],
) -> Model:
    text = {name: getattr(recipe.settings, name) for name in ("language", "candidates")}
    for name, lines in recipe.word_lists._asdict().items():
        text[name] = None if lines is None else hashlib.sha256(lines.encode()).hexdigest()
    has_cascade = all(f"{name}.json" in files for name in FEATURES)
    return Model.create(
        files | {TRAINED_ON: array_bytes(np.unique(documents))},
        classifier=classifier,
        features={"keywords": KEYWORD_FEATURES} | (FEATURES if has_cascade else {}),
        text_settings=text,
        training=facts,
    )
