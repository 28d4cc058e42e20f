"""Ready-made predictions: an index, or any table of ids and ranked lists."""

import functools
from dataclasses import replace

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from keyx_spark.errors import DataError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus import check_ids, select_corpus
from keyx_spark.spark.corpus.files import list_input
from keyx_spark.spark.corpus.tables import read_tables
from keyx_spark.spark.runs import MANIFEST, Runs
from keyx_spark.spark.storage import Storage

LISTS = ("keyphrases", "keywords")


def read_predictions(spark: SparkSession, path: str, id_col: str, needed: str) -> DataFrame:
    """Columns id (as text), and whichever of `LISTS` the table has, as lists of text."""
    tables = [_select(table, path, id_col, needed) for table in _tables(spark, path)]
    predictions = functools.reduce(
        lambda one, other: one.unionByName(other, allowMissingColumns=True), tables
    )
    try:
        check_ids(predictions)
    except DataError as error:
        raise DataError(f"In the predictions {path}: {error}") from None
    return predictions


def _tables(spark: SparkSession, path: str) -> list[DataFrame]:
    storage = Storage(spark)
    if run := Runs(storage, path).latest():
        return [run.read(spark, "documents")]
    if storage.exists(f"{path}/{MANIFEST}"):
        path = f"{path}/documents"
    found = list_input(spark, path, CorpusSettings())
    if found.format == "text":
        raise DataError(
            f"The predictions {path} are plain text. Give an index, or a Parquet, JSON or CSV "
            "table with the columns id and keyphrases."
        )
    return read_tables(spark, found, {})


def _select(table: DataFrame, path: str, id_col: str, needed: str) -> DataFrame:
    types = {field.name.strip().casefold(): field.dataType for field in table.schema}
    if needed not in types:
        other = "keywords" if needed == "keyphrases" else "phrases"
        raise DataError(
            f"The predictions {path} have no column {needed!r}, only {', '.join(table.columns)}. "
            f"Rename the column of ranked lists, or try --match {other}."
        )
    # The lists are read as gold is, in any of its forms, from a corpus without texts.
    blank = CorpusSettings(id_col=id_col if id_col.casefold() in types else "id", text_col="_blank")
    table = table.withColumn("_blank", F.lit("")).drop("language")

    def read(name: str) -> DataFrame:
        kind = types[name]
        item = kind.elementType if isinstance(kind, T.ArrayType) else None
        fields = item.names if isinstance(item, T.StructType) else []
        if fields and "text" not in map(str.casefold, fields):
            raise DataError(
                f"In the predictions {path}, the items of {name!r} have the fields "
                f"{', '.join(fields)}. Rename the phrase's field to 'text'."
            )
        settings = replace(blank, keyphrases_col=f"{name}.text" if fields else name)
        lists = select_corpus(table, settings, gold=True, name=path)
        return lists.select(F.col("id").cast("string"), F.col("keyphrases").alias(name))

    first = read(needed)
    others = [read(name) for name in LISTS if name != needed and name in types]
    return first.join(others[0].dropDuplicates(["id"]), "id", "left") if others else first
