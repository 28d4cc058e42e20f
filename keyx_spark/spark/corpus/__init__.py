"""A user's corpus as a DataFrame with keyx's own column names and types."""

import functools
import os
from collections.abc import Sequence

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus.columns import select_corpus, text_and_language
from keyx_spark.spark.corpus.files import list_input
from keyx_spark.spark.corpus.tables import read_tables
from keyx_spark.spark.corpus.texts import read_texts

__all__ = ["check_ids", "read_corpus", "select_corpus", "text_and_language"]

# Spark has these only as settings of the session.
SESSION_SETTINGS = {
    "spark.sql.legacy.parquet.nanosAsLong": "true",  # else pandas' timestamps spoil a whole file
    "spark.sql.legacy.javaCharsets": "true",  # else Spark 4 does not know windows-1252
    "spark.sql.csv.parser.columnPruning.enabled": "false",  # else FAILFAST misses extra fields
}


def read_corpus(
    spark: SparkSession,
    paths: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    settings: CorpusSettings,
    gold: bool = False,
) -> DataFrame:
    """Columns id, text (UTF-8 bytes, after the title if one is named) and language.

    With `gold`, also keyphrases (null for a document that has none) and source, the position of
    the document's input among `paths`. Ids keep their type, unless the inputs disagree on it.
    This is for keyx's own sessions, since it sets `SESSION_SETTINGS`.
    """
    for name, value in SESSION_SETTINGS.items():
        spark.conf.set(name, value)
    parts = []
    for source, path in enumerate([paths] if isinstance(paths, str | os.PathLike) else paths):
        found = list_input(spark, os.fspath(path), settings)
        if found.format == "text":
            tables = [read_texts(spark, found, settings, gold)]
        else:
            tables = read_tables(spark, found, settings.reader_options())
        for table in tables:
            part = select_corpus(table, settings, gold, name=found.path)
            parts.append(part.withColumn("source", F.lit(source)) if gold else part)
    if len({part.schema["id"].dataType for part in parts}) > 1:
        parts = [part.withColumn("id", F.col("id").cast("string")) for part in parts]
    return functools.reduce(DataFrame.unionByName, parts)


def check_ids(corpus: DataFrame) -> None:
    """Refuse null ids, and ids that one input holds more than once."""
    keys = [name for name in ("id", "source") if name in corpus.columns]
    counts = corpus.groupBy(*keys).count()
    worst = counts.where("id is null or count > 1").orderBy("id").limit(4).collect()
    if not worst:
        return
    if worst[0]["id"] is None:
        raise DataError(
            f"The id is null in {worst[0]['count']:,} of the rows. "
            "Give every document an id, or name another column with --id-col."
        )
    examples = ", ".join(f"{str(row['id'])[:80]!r} ({row['count']:,} times)" for row in worst[:3])
    raise DataError(
        f"Ids are repeated: {examples}{' and more' if len(worst) > 3 else ''}. "
        "Keep one row for each id, or name another column with --id-col."
    )
