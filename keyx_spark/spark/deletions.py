"""The ids that an update removes."""

import functools

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from keyx_spark.errors import DataError, UsageError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus import select_corpus
from keyx_spark.spark.corpus.files import FORMAT_OF_SUFFIX, list_input, suffix
from keyx_spark.spark.corpus.tables import read_tables
from keyx_spark.spark.storage import Storage


def read_deletions(spark: SparkSession, path: str, id_col: str, id_type: T.DataType) -> DataFrame:
    """The column `id`, in the index's type, from a table or from a text file of one id per line."""
    storage = Storage(spark)
    is_file = storage.exists(path) and not storage.is_folder(path)
    if is_file and FORMAT_OF_SUFFIX.get(suffix(path), "text") == "text":
        ids = _read_lines(spark, path, storage.read_bytes(path))
    else:
        ids = _read_table(spark, path, id_col)
    if ids.schema["id"].dataType == id_type:
        return ids.dropna()
    # By way of text, so that 1.5 is refused and not rounded to the id 1.
    text = F.col("id").cast("string").alias("text")
    cast = F.expr(f"try_cast(text as {id_type.simpleString()})").alias("id")
    ids = ids.dropna().select(text).select("text", cast)
    if wrong := ids.where("id is null").first():
        raise DataError(
            f"{path} lists {wrong.text[:80]!r}, but the index's ids are of type "
            f"{id_type.simpleString()}. List only ids, and no header."
        )
    return ids.select("id")


def _read_lines(spark: SparkSession, path: str, content: bytes) -> DataFrame:
    try:
        lines = content.decode("utf-8-sig").replace("\r", "\n").split("\n")
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8. Save it as UTF-8, with one id per line.") from None
    return spark.createDataFrame([(line.strip(),) for line in lines if line.strip()], "id string")


def _read_table(spark: SparkSession, path: str, id_col: str) -> DataFrame:
    settings = CorpusSettings(id_col=id_col, text_col="no text", language_col="")
    found = list_input(spark, path, settings)
    if found.format == "text":
        raise UsageError(f"{path} is several text files. Give one file of ids, or a table.")
    tables = [table.withColumn("no text", F.lit("")) for table in read_tables(spark, found, {})]
    ids = [select_corpus(table, settings, name=path).select("id") for table in tables]
    return functools.reduce(DataFrame.union, ids)
