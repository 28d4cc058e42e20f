"""Keywords and keyphrases as columns of a DataFrame."""

import contextlib
import functools
import operator
import threading
from typing import TYPE_CHECKING, Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_schema

from keyx_spark.errors import UsageError
from keyx_spark.recipe import Recipe
from keyx_spark.results import MAX_DOCUMENT_BYTES, RESULT_SCHEMA
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.spark import passengers
from keyx_spark.spark.corpus import text_and_language
from keyx_spark.spark.spreading import spread
from keyx_spark.spark.storage import Storage
from keyx_spark.spark.worker import SharedRecipe, label_batches

if TYPE_CHECKING:
    from pyspark import Accumulator

BATCH_BYTES = 8 * 2**20
RESULT_FIELDS = from_arrow_schema(RESULT_SCHEMA).fields


def extract(
    df: DataFrame,
    text_col: str = "text",
    *,
    language_col: str | None = None,
    title_col: str | None = None,
    **settings: Any,
) -> DataFrame:
    """`df` with the columns status, detail, language, keywords and keyphrases added.

    `settings` are those of `Extractor`. Each row's language comes from `language_col`, or else from
    a column `language`, which the result then replaces. Any other column that has a result's name,
    such as gold `keyphrases`, is kept as `input_keyphrases`. `df` may be a stream.
    """
    checked = ExtractionSettings.create(**settings)
    if type(df).__module__.startswith("pyspark.sql.connect"):
        raise UsageError("keyx cannot broadcast its model over Spark Connect. Use spark-submit.")
    recipe = Recipe.load(checked, Storage(df.sparkSession).read_bytes)
    return add_results(df, recipe, text_col, language_col, title_col)


def add_results(
    df: DataFrame,
    recipe: Recipe,
    text_col: str = "text",
    language_col: str | None = None,
    title_col: str | None = None,
) -> DataFrame:
    """`extract`, for a recipe that is already loaded."""
    df = spread(df)
    columns = CorpusSettings(text_col=text_col, language_col=language_col, title_col=title_col)
    text, language = text_and_language(df, columns)
    replaced = {"language"} if language_col is None else {"language"} & {language_col.lower()}
    return _with_results(df, text, language, replaced, recipe, None)


def label(corpus: DataFrame, recipe: Recipe) -> DataFrame:
    """A corpus as `read_corpus` gives it, with the results in place of its text and language."""
    return label_as_split(spread(corpus), recipe)


def label_as_split(
    corpus: DataFrame, recipe: Recipe, bytes_done: "Accumulator[int] | None" = None
) -> DataFrame:
    """`label`, in the corpus's own partitions. Each finished task adds to `bytes_done`."""
    language = F.col("language") if "language" in corpus.columns else F.lit(None).cast("string")
    text = F.col("text").cast("binary")
    return _with_results(corpus, text, language, {"text", "language"}, recipe, bytes_done)


def warm_up(spark: SparkSession, recipe: Recipe) -> threading.Thread:
    """In local mode, start a Python worker on a core that is idle while the driver plans a job."""

    def label_one_document() -> None:
        with contextlib.suppress(Exception):  # the real job will fail alike, and report it
            one = spark.range(1, numPartitions=1).select(F.lit("Warm words.").alias("text"))
            label_as_split(one, recipe).collect()

    context = spark.sparkContext
    has_idle_core = str(context.master).startswith("local[") and context.defaultParallelism > 1
    thread = threading.Thread(target=label_one_document if has_idle_core else None, daemon=True)
    thread.start()
    return thread


def _with_results(
    df: DataFrame,
    text: Column,
    language: Column,
    dropped: set[str],
    recipe: Recipe,
    bytes_done: "Accumulator[int] | None",
) -> DataFrame:
    # Columns go by position from here on, since the caller's names may repeat or hold dots.
    fields = {f"column{i}": field for i, field in enumerate(df.schema)}
    rows = df.select(text, language, "*").toDF("text", "language", *fields)
    kept = {slot: field for slot, field in fields.items() if field.name.lower() not in dropped}
    size = F.coalesce(F.octet_length("text"), F.lit(0))
    sent = rows.select(
        size.alias("size"),
        F.when(size <= MAX_DOCUMENT_BYTES, F.col("text")).alias("text"),
        F.col("language").cast("binary").alias("language"),
        *(passengers.pack(F.col(slot), field).alias(slot) for slot, field in kept.items()),
    )
    shared = SharedRecipe(df.sparkSession, recipe)
    labelled = bound_batches(sent).mapInPandas(
        functools.partial(label_batches, recipe=shared, bytes_done=bytes_done),
        T.StructType([*(T.StructField(slot, T.BinaryType()) for slot in kept), *RESULT_FIELDS]),
    )
    restored = [
        passengers.unpack(F.col(slot), _out_of_the_way(field, df.columns))
        for slot, field in kept.items()
    ]
    return labelled.select(*restored, *RESULT_SCHEMA.names)


def bound_batches(rows: DataFrame) -> DataFrame:
    """Pad the rows so that no Arrow batch holds more than `BATCH_BYTES` and one row.

    Spark 3.5 ends a batch only after a number of rows. So a row is followed by one row of nulls
    for each row's share of the batch that its binary columns fill.
    """
    setting = rows.sparkSession.conf.get("spark.sql.execution.arrow.maxRecordsPerBatch")
    batch_rows = max(int(str(setting)), 1)
    sizes = [
        F.coalesce(F.octet_length(field.name), F.lit(0)).cast("long")
        for field in rows.schema
        if isinstance(field.dataType, T.BinaryType)
    ]
    shares = functools.reduce(operator.add, sizes) * batch_rows / BATCH_BYTES
    count = F.least(shares, F.lit(batch_rows - 1)).cast("int")
    nulls = F.struct(*(F.lit(None).cast(f.dataType).alias(f.name) for f in rows.schema))
    padded = F.concat(F.array(F.struct(*rows.columns)), F.array_repeat(nulls, count))
    return rows.select(F.inline(padded))


def _out_of_the_way(field: T.StructField, names: list[str]) -> T.StructField:
    """The caller's column, renamed if it has a result's name."""
    name = field.name
    if name.lower() in RESULT_SCHEMA.names:
        while name.lower() in map(str.lower, names):
            name = f"input_{name}"
    return T.StructField(name, field.dataType, field.nullable, field.metadata)
