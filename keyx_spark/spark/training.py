"""Training on Spark: workers compute labelled rows, and the driver fits the model on them."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.graph.names import KEYWORD_FEATURES
from keyx_spark.model.cascade_training import Collect
from keyx_spark.model.folder import Model
from keyx_spark.model.rows import KeywordRows, Labelled, RowJob, in_order
from keyx_spark.model.training import train_model
from keyx_spark.recipe import Recipe
from keyx_spark.results import MAX_DOCUMENT_BYTES
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings

_SAMPLE_STEPS = 1 << 30
_BYTES_PER_TASK = 32 << 20
# Even a short text gives the ranker dozens of rows, each five times as wide as the gate's.
_LEAST_ROWS = 150


def train(
    corpus: DataFrame,
    extraction: ExtractionSettings,
    training: TrainingSettings,
    read_bytes: Callable[[str], bytes] | None = None,
) -> Model:
    """A model of a corpus as `read_corpus` gives it with gold."""
    # Training is the same for every method, and this one needs no cascade in the starting model.
    recipe = Recipe.load(dataclasses.replace(extraction, method="supervised"), read_bytes)
    # These shape a result, and must not shape what is learned.
    recipe = recipe.with_settings(
        method="cascade", top_k=ExtractionSettings.top_k, min_words=1, max_words=None
    )
    with collector(corpus, training) as (collect, documents, counts):
        return train_model(collect, documents, recipe, training, **counts)


def keyword_rows(
    corpus: DataFrame, recipe: Recipe, training: TrainingSettings | None = None
) -> pa.Table:
    """Paper 1's labelled rows: `document`, a hash of the text, `label` and the six features."""
    with collector(corpus, training or TrainingSettings()) as (collect, _, _):
        rows = collect(KeywordRows(recipe))
    columns = {name: rows[name] for name in ("document", "label")}
    return pa.table(columns | dict(zip(KEYWORD_FEATURES, rows["features"].T, strict=True)))


@contextlib.contextmanager
def collector(
    corpus: DataFrame, training: TrainingSettings
) -> Iterator[tuple[Collect, np.ndarray, dict[str, int]]]:
    """A function that runs jobs on the training documents, their hashes, and counts of the rest."""
    size = F.octet_length("text")
    usable = (F.size("keyphrases") > 0) & size.between(1, MAX_DOCUMENT_BYTES)
    # A document has a candidate for every few bytes, until sampling or the σ-index sets in.
    rows = F.greatest(F.least(size / 5 + 1, 250 + size / 100, F.lit(2048)), F.lit(_LEAST_ROWS))
    totals = corpus.agg(
        F.count("*"), *(F.sum(F.when(usable, value)) for value in (F.lit(1), rows, size))
    )
    total, labelled, expected_rows, text_bytes = totals.collect()[0]
    if not labelled:
        raise DataError(
            f"None of the {total} documents has both a text and gold keyphrases. "
            "Check the text and keyphrases columns."
        )
    share = min(1.0, training.max_rows / expected_rows)
    draw = F.pmod(F.xxhash64("text", F.lit(training.seed)), F.lit(_SAMPLE_STEPS))
    cores = corpus.sparkSession.sparkContext.defaultParallelism
    sample = (
        corpus.where(usable & (draw < share * _SAMPLE_STEPS))
        .select(F.xxhash64("text").alias("document"), "source", "text", "language", "keyphrases")
        .repartition(max(cores, int(share * text_bytes / _BYTES_PER_TASK)), "document")
        .persist()
    )
    try:
        documents = np.array([row[0] for row in sample.select("document").collect()], np.int64)
        if not len(documents):
            raise DataError(
                f"Sampling to {training.max_rows:,} rows left none of the {labelled:,} documents. "
                "Raise max_rows."
            )
        counts = {"unusable_documents": total - labelled, "sampled_out": labelled - len(documents)}
        yield lambda job: _collect(sample, job), documents, counts
    finally:
        sample.unpersist()


def _collect(sample: DataFrame, job: RowJob) -> np.ndarray:
    shared = sample.sparkSession.sparkContext.broadcast(job)

    def compute(frames: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        reader = shared.value.new_reader()
        for frame in frames:
            labelled = Labelled(
                frame["document"].to_numpy(),
                frame["source"].to_numpy(),
                *(frame[name].tolist() for name in ("text", "language", "keyphrases")),
            )
            # As one value, the rows pass through Spark at no cost for each.
            yield pd.DataFrame({"rows": [shared.value.rows(labelled, reader).tobytes()]})

    try:
        parts = sample.mapInPandas(compute, "rows binary").collect()  # type: ignore[arg-type]
    finally:
        shared.destroy()
    rows = np.frombuffer(b"".join(part[0] for part in parts), job.dtype)
    del parts  # sorting makes another copy
    return in_order(rows)
