"""A user's corpus as a DataFrame with keyx's own column names and types."""

import functools
from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.settings.corpus import CorpusSettings


def read_corpus(
    spark: SparkSession, paths: str | Sequence[str], settings: CorpusSettings, gold: bool = False
) -> DataFrame:
    """Columns id, text (UTF-8 bytes) and language; with gold, also keyphrases and source."""
    parts = []
    for source, path in enumerate([paths] if isinstance(paths, str) else paths):
        part = select_corpus(spark.read.parquet(str(path)), settings, gold)
        parts.append(part.withColumn("source", F.lit(source)) if gold else part)
    return functools.reduce(DataFrame.unionByName, parts)


def select_corpus(table: DataFrame, settings: CorpusSettings, gold: bool = False) -> DataFrame:
    text = find_column(table, settings.text_col, "text_col").cast("binary")
    if settings.title_col:
        title = find_column(table, settings.title_col, "title_col")
        text = F.concat_ws("\n\n", title, text.cast("string")).cast("binary")
    language = F.lit(None)
    if settings.language_col or "language" in map(str.lower, table.columns):
        language = find_column(table, settings.language_col or "language", "language_col")
    columns = [
        find_column(table, settings.id_col, "id_col").alias("id"),
        text.alias("text"),
        language.cast("string").alias("language"),
    ]
    if gold:
        columns.append(
            find_column(table, settings.keyphrases_col, "keyphrases_col").alias("keyphrases")
        )
    return table.select(columns)


def find_column(table: DataFrame, name: str, setting: str) -> Column:
    for column in table.columns:
        if column.lower() == name.lower():
            return table[f"`{column}`"]
    raise DataError(f"No column {name!r} among {', '.join(table.columns)}. Set {setting}.")


def check_ids(corpus: DataFrame) -> None:
    """Refuse null and repeated ids."""
    bad = corpus.groupBy("id").count().where("id is null or count > 1").first()
    if bad:
        raise DataError(f"The id {bad['id']!r} is null or repeated.")
