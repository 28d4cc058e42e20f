"""Ids of any type as text, for a page or a search engine."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F


def id_as_text(table: DataFrame) -> Column:
    """Bytes become hexadecimal, since different bytes may decode alike."""
    binary = dict(table.dtypes)["id"] == "binary"
    return (F.lower(F.hex("id")) if binary else F.col("id").cast("string")).alias("id")
