"""Gathers the evidence on acronyms, and merges those that are unambiguous with their expansion."""

import pandas as pd
from pyspark import Broadcast
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from keyx_spark.spark.phrase_graph.acronym_rules import find_aliases
from keyx_spark.spark.phrase_graph.topic_model import TopicModel

_MOST_LETTERS = 7
# SVM, SVMs, QoS
_ACRONYM = rf"(\p{{Lu}}\p{{L}}{{0,{_MOST_LETTERS - 2}}}\p{{Lu}})s?"
_SHORT_INNER_WORD = r"[ -]\p{L}{1,3}(?=[ -])"
_DOCUMENTS_PER_GROUP = 20_000


def written_acronyms(*texts: str) -> Column:
    """The acronyms in some columns of texts, in lower case, with a space on each side of each."""
    pattern = F.lit(rf"(?<![^ /-]){_ACRONYM}(?![^ /-])")
    found = F.regexp_extract_all(F.concat_ws(" ", *texts), pattern)
    return F.concat(F.lit(" "), F.lower(F.array_join(found, " ")), F.lit(" "))


def infer_aliases(mentions: DataFrame, model: Broadcast[TopicModel], size: int) -> DataFrame:
    """`alias` and `key`, from mentions with `key`, `text`, `acronyms` and `context`."""
    key, acronyms = F.col("key"), F.col("acronyms")
    is_word = ~key.contains(" ") & ~key.contains("-")
    as_acronym = F.lower(F.regexp_extract(F.replace("text", F.lit(".")), f"^{_ACRONYM}$", 1))
    initials = F.array(_initials(key), _initials(F.regexp_replace(key, _SHORT_INNER_WORD, "")))
    # Two initials fit far too many phrases to count without the acronym in the same document.
    # Saying so before the regular expressions spares them most of the mentions.
    may_be_expansion = key.like("% % %") | key.contains("-")
    may_be_expansion |= acronyms.contains(F.concat(F.lit(" "), F.substring(key, 1, 1)))
    letters = F.when(is_word, F.array(as_acronym)).otherwise(F.array_distinct(initials))
    with_acronym = acronyms.contains(F.concat(F.lit(" "), "letters", F.lit(" ")))
    readings = (
        mentions.where(
            F.when(is_word, F.length(key) <= 2 * _MOST_LETTERS).otherwise(may_be_expansion)
        )
        .select(
            "key",
            "acronyms",
            "context",
            is_word.alias("is_word"),
            F.explode(letters).alias("letters"),
        )
        .withColumn("with_acronym", with_acronym)
        .where(F.col("is_word") | F.col("with_acronym") | (F.length("letters") > 2))
    )

    def decide(group: pd.DataFrame) -> pd.DataFrame:
        return find_aliases(group, pd.Index(model.value.terms.to_pandas()))

    # An acronym, the plain word with its key, and its expansions all start with the same letters.
    start = F.substring(F.when(F.col("letters") == "", key).otherwise(F.col("letters")), 1, 2)
    group = F.pmod(F.xxhash64(start), F.lit(size // _DOCUMENTS_PER_GROUP + 1))
    return (
        readings.drop("acronyms")
        .withColumn("group", group)
        .groupBy("group")
        .applyInPandas(decide, "alias string, key string")
    )


def merge_aliases(mentions: DataFrame, aliases: DataFrame) -> DataFrame:
    """The mentions with acronyms under their expansion's key. A document may have it twice."""
    expansions = aliases.select(F.col("alias").alias("key"), F.col("key").alias("expansion"))
    merged = mentions.join(F.broadcast(expansions), "key", "left")
    return merged.withColumn("key", F.coalesce("expansion", "key")).drop("expansion")


def _initials(key: Column) -> Column:
    return F.regexp_replace(key, "([^ -])[^ -]*[ -]*", "$1")
