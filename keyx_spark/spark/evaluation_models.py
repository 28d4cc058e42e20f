"""The models of an evaluation: given ones, or one per fold, and what they were trained on."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.evaluation.systems import System
from keyx_spark.model.folder import Model, read_model
from keyx_spark.recipe import Recipe
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.storage import Storage
from keyx_spark.spark.training import train

Models = dict[System, Model]


def load_models(
    systems: Sequence[System], recipe: Recipe, read_bytes: Callable[[str], bytes]
) -> Models:
    """The model of each system that uses one. `recipe` holds the bundled model."""
    by_path: dict[str | None, Model] = {None: recipe.model}
    models = {}
    for system in systems:
        if system.settings and system.uses_model:
            path = system.settings.model
            if path is not None and path not in by_path:
                by_path[path] = read_model(path, read_bytes)
            models[system] = by_path[path]
            if not system.classifier:
                replace(recipe, settings=system.settings, model=by_path[path]).require_method()
    return models


def assign_folds(corpus: DataFrame, folds: int, seed: int) -> DataFrame:
    """Add a column `fold`. It follows the text, so that copies of a document share a fold."""
    return corpus.withColumn("fold", F.pmod(F.xxhash64("text", F.lit(seed)), F.lit(folds)))


def count_seen(corpus: DataFrame, models: Models) -> dict[System, int | None]:
    """How many of the texts each system's model was trained on; None if it does not say."""
    if not models:
        return {}
    digests = np.array([digest for (digest,) in corpus.select(F.xxhash64("text")).collect()])
    return {
        system: int(np.isin(digests, model.trained_on).sum()) if len(model.trained_on) else None
        for system, model in models.items()
    }


def train_folds(
    corpus: DataFrame, seen: dict[System, int | None], folds: int, training: TrainingSettings
) -> dict[int, Models]:
    """For each fold, the systems' models as `keyx train` makes them from the other folds.

    Unless told to, training does not adapt a model that has seen the documents held out.
    """
    read_bytes = Storage(corpus.sparkSession).read_bytes
    # Systems that differ only in how they use a model share one.
    sharing: dict[tuple[str, str | None], dict[System, ExtractionSettings]] = {}
    for system in seen:
        if system.settings and system.classifier:
            key = system.classifier, system.settings.model
            sharing.setdefault(key, {})[system] = system.settings
    by_fold: dict[int, Models] = {}
    folded = assign_folds(corpus, folds, training.seed).persist()
    try:
        filled = sorted(row["fold"] for row in folded.select("fold").distinct().collect())
        for done, fold in enumerate(filled):
            print(f"Training fold {done + 1} of {len(filled)}", file=sys.stderr, flush=True)
            rest, by_fold[fold] = folded.where(F.col("fold") != fold).drop("fold"), {}
            for (classifier, _), users in sharing.items():
                system, settings = next(iter(users.items()))
                wanted = replace(
                    training,
                    classifier=classifier,
                    cascade=any(each.method == "cascade" for each in users.values()),
                    adapt=training.adapt if seen[system] == 0 else bool(training.adapt),
                )
                by_fold[fold] |= dict.fromkeys(users, train(rest, settings, wanted, read_bytes))
    except DataError as error:
        raise DataError(f"Cross-validation cannot train one of its folds. {error}") from None
    finally:
        folded.unpersist()
    return by_fold


def overlap_notes(seen: dict[System, int | None], training: TrainingSettings) -> list[str]:
    """Say which scores are too high because a model, or the one it adapts, knows the documents."""
    names: dict[int | None, list[str]] = {}
    for system, count in seen.items():
        if count != 0 and (training.adapt or not system.classifier):
            names.setdefault(count, []).append(system.name)
    return [
        f"The model of {' and '.join(users)} "
        + (
            f"was trained on {count:,} of these documents, so its scores are too high. "
            if count
            else "does not list its training documents, so its scores may be too high. "
        )
        + ("Leave out --adapt." if training.adapt else "Use unseen documents or --cross-validate.")
        for count, users in names.items()
    ]
