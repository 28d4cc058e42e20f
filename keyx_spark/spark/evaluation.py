"""`keyx evaluate` on Spark: one pass over the corpus scores every system."""

import functools
import itertools
import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.evaluation.measures import Plan
from keyx_spark.evaluation.scoring import Scorer, predictions_column
from keyx_spark.evaluation.summary import Evaluation
from keyx_spark.evaluation.systems import System
from keyx_spark.evaluation.tally import Tally, merge
from keyx_spark.recipe import Recipe
from keyx_spark.results import MAX_DOCUMENT_BYTES
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.evaluation import EvaluationSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.corpus import check_ids, read_corpus
from keyx_spark.spark.evaluation_models import (
    Models,
    assign_folds,
    count_seen,
    load_models,
    overlap_notes,
    train_folds,
)
from keyx_spark.spark.evaluation_predictions import LISTS, read_predictions
from keyx_spark.spark.extraction import bound_batches
from keyx_spark.spark.progress import progress
from keyx_spark.spark.spreading import task_count
from keyx_spark.spark.storage import Storage
from keyx_spark.spark.training import keyword_rows

if TYPE_CHECKING:
    from pyspark import Accumulator, Broadcast

DENSITY_DOCUMENTS = 300


def evaluate(
    spark: SparkSession,
    inputs: Sequence[str],
    systems: Sequence[System],
    values: dict[str, Any],
    with_features: bool = False,
) -> Evaluation:
    """Score the systems on the inputs' gold. `values` holds settings of any group."""
    settings, extraction = EvaluationSettings.pick(values), ExtractionSettings.pick(values)
    training, columns = TrainingSettings.pick(values), CorpusSettings.pick(values)
    plan = Plan.of(settings, extraction.top_k)
    read_bytes = Storage(spark).read_bytes
    recipe = Recipe.load(replace(extraction, method="three-way", model=None), read_bytes)
    models = load_models(systems, recipe, read_bytes)
    whole = read_corpus(spark, inputs, columns, gold=True)
    check_ids(whole)
    corpus, text_bytes, notes = _labelled(whole, columns)
    scored, given, unmatched = _join_predictions(corpus, whole, systems, columns, plan)
    seen = count_seen(corpus, models)
    notes += unmatched + overlap_notes(seen, training)
    folds = settings.folds if settings.cross_validate else 1
    by_fold = train_folds(corpus, seen, folds, training) if folds > 1 else {0: models}
    scorer = spark.sparkContext.broadcast(Scorer(plan, systems, recipe))
    tally = _tally(assign_folds(scored, folds, training.seed), text_bytes, scorer, by_fold)
    rows = _feature_rows(corpus, recipe) if with_features else None
    return Evaluation(inputs, settings, plan, systems, given, tally, training.seed, notes, rows)


def _feature_rows(corpus: DataFrame, recipe: Recipe) -> pa.Table | None:
    """None if no document has both text and gold: predictions are scored even without texts."""
    has_text = F.octet_length("text").between(1, MAX_DOCUMENT_BYTES)
    usable = corpus.where(has_text & (F.size("keyphrases") > 0))
    if usable.isEmpty():
        return None
    return keyword_rows(usable.orderBy(F.xxhash64("text"), "id").limit(DENSITY_DOCUMENTS), recipe)


def _labelled(whole: DataFrame, columns: CorpusSettings) -> tuple[DataFrame, int, list[str]]:
    """The documents that have a gold list, the size of their text, and a note on the others."""
    labelled = F.col("keyphrases").isNotNull()
    ((unlabelled, with_gold, text_bytes),) = whole.select(
        F.count(F.when(~labelled, 1)),
        F.count(F.when(labelled & (F.size("keyphrases") > 0), 1)),
        F.sum(F.when(labelled, F.octet_length("text"))),
    ).collect()
    if not with_gold:
        raise DataError(
            f"No document has gold keyphrases in the column {columns.keyphrases_col!r}. "
            "Name the right column with --keyphrases-col."
        )
    notes = [f"Documents with no gold list are left out: {unlabelled:,}."] if unlabelled else []
    return whole.where(labelled), text_bytes or 0, notes


def _join_predictions(
    corpus: DataFrame,
    whole: DataFrame,
    systems: Sequence[System],
    columns: CorpusSettings,
    plan: Plan,
) -> tuple[DataFrame, list[Sequence[str]], list[str]]:
    """The rows that a `Scorer` takes, the lists that each system gives, and notes."""
    rows = corpus.select(
        "source",
        F.col("id").cast("string").cast("binary").alias("id"),
        "text",
        F.col("language").cast("binary"),
        F.col("keyphrases").cast("array<binary>").alias("gold"),
    )
    given: list[Sequence[str]] = [LISTS] * len(systems)
    notes = []
    paths = {
        place: system.predictions for place, system in enumerate(systems) if system.predictions
    }
    if paths and not corpus.groupBy("id").count().where("count > 1").isEmpty():
        raise DataError(
            "Several inputs hold the same id, so predictions cannot be matched to documents. "
            "Evaluate one input at a time."
        )
    known = whole.select(F.col("id").cast("string"))
    for place, path in paths.items():
        table = read_predictions(corpus.sparkSession, path, columns.id_col, plan.headline.column)
        unknown = table.join(known, "id", "left_anti").count()
        if unknown == table.count():
            examples = [[row["id"] for row in each.take(3)] for each in (table, known)]
            raise DataError(
                f"No id of the predictions {path} is in the corpus. The predictions have "
                f"{examples[0]}, and the corpus {examples[1]}. Give both the same ids."
            )
        if unknown:
            notes.append(f"Predictions for ids that the corpus lacks: {unknown:,} ({path}).")
        given[place] = table.columns[1:]
        lists = F.struct(*(F.col(name).cast("array<binary>").alias(name) for name in given[place]))
        packed = table.select(F.col("id").cast("binary"), lists.alias(predictions_column(place)))
        rows = rows.join(packed, "id", "left")
    return rows, given, notes


def _tally(
    rows: DataFrame, text_bytes: int, scorer: "Broadcast[Scorer]", by_fold: dict[int, Models]
) -> Tally:
    context = rows.sparkSession.sparkContext
    # Scoring a byte costs several times as much as labelling it.
    tasks = task_count(4 * text_bytes, context.defaultParallelism)
    bytes_done = context.accumulator(0)
    shared = {fold: context.broadcast(models) for fold, models in by_fold.items()}
    score = functools.partial(_score_batches, scorer=scorer, shared=shared, bytes_done=bytes_done)
    batches = bound_batches(rows.repartition(tasks, "id").sortWithinPartitions("fold"))
    with progress("Scoring", text_bytes, lambda: bytes_done.value):
        parts = batches.mapInArrow(score, "tally binary").collect()
    scorer.destroy()
    for broadcast in shared.values():
        broadcast.destroy()
    return merge([pickle.loads(zlib.decompress(part["tally"])) for part in parts])


def _score_batches(
    batches: Iterator[pa.RecordBatch],
    scorer: "Broadcast[Scorer]",
    shared: "dict[int, Broadcast[Models]]",
    bytes_done: "Accumulator[int]",
) -> Iterator[pa.RecordBatch]:
    """One small tally per batch and fold. Rows come in order of fold; a null fold is padding."""
    for batch in batches:
        real = batch.filter(batch["fold"].is_valid()).to_pylist()
        for fold, group in itertools.groupby(real, key=lambda row: row["fold"]):
            rows = list(group)
            packed = zlib.compress(pickle.dumps(scorer.value.score(rows, shared[fold].value)), 1)
            bytes_done.add(sum(len(row["text"] or b"") for row in rows))
            yield pa.record_batch({"tally": [packed]})
