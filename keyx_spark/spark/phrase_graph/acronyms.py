"""Gathers the evidence on acronyms, and merges those that are unambiguous with their expansion."""

import pandas as pd
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from keyx_spark.spark.phrase_graph.acronym_rules import find_aliases
from keyx_spark.spark.phrase_graph.topic_model import TopicModel

_DOCUMENTS_PER_GROUP = 20_000


def infer_aliases(documents: DataFrame, model: Broadcast[TopicModel], size: int) -> DataFrame:
    """`alias` and `key`, from documents with `readings` and `context`."""

    def decide(group: pd.DataFrame) -> pd.DataFrame:
        return find_aliases(group, pd.Index(model.value.terms.to_pandas()))

    # An acronym, the plain word with its key, and its expansions all start with the same letters.
    start = F.substring(
        F.when(F.col("letters") == "", F.col("key")).otherwise(F.col("letters")), 1, 2
    )
    group = F.pmod(F.xxhash64(start), F.lit(size // _DOCUMENTS_PER_GROUP + 1))
    return (
        documents.select(F.inline("readings"), "context")
        .withColumn("group", group)
        .groupBy("group")
        .applyInPandas(decide, "alias string, key string")
    )


def merge_aliases(mentions: DataFrame, aliases: DataFrame) -> DataFrame:
    """The mentions with acronyms under their expansion's key. A document may have it twice."""
    expansions = aliases.select(F.col("alias").alias("key"), F.col("key").alias("expansion"))
    merged = mentions.join(F.broadcast(expansions), "key", "left")
    return merged.withColumn("key", F.coalesce("expansion", "key")).drop("expansion")
