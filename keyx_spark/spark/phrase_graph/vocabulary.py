"""One row per phrase of the corpus."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F


def list_mentions(documents: DataFrame) -> DataFrame:
    """A row per document and keyphrase, with its `key`, `text` and `rank` from 0."""
    phrases = F.posexplode(F.arrays_zip("keys", "texts")).alias("rank", "phrase")
    return (
        documents.select("*", phrases)
        .withColumns({"key": F.col("phrase.keys"), "text": F.col("phrase.texts")})
        .drop("keys", "texts", "phrase")
    )


def count_phrases(mentions: DataFrame) -> DataFrame:
    """Each `key`, with its commonest wording as `label` and its documents' commonest `topic`.

    Also `documents`, `documents_in_topic`, and the `best_rank` that it has in any of them.
    """
    uses = mentions.groupBy("key", "text", "topic").agg(
        F.count("*").alias("documents"), F.min("rank").alias("rank")
    )
    with_text = F.sum("documents").over(Window.partitionBy("key", "text"))
    in_topic = F.sum("documents").over(Window.partitionBy("key", "topic"))
    # Ties go to the wording that sorts last, which is the one in lower case, and the smaller topic.
    return (
        uses.repartition("key")
        .withColumn("wording", F.struct(with_text.alias("documents"), "text"))
        .withColumn("vote", F.struct(in_topic.alias("documents"), "topic"))
        .groupBy("key")
        .agg(
            F.max("wording")["text"].alias("label"),
            F.sum("documents").alias("documents"),
            F.max(F.when(F.col("topic").isNotNull(), F.col("vote"))).alias("vote"),
            F.min("rank").alias("best_rank"),
        )
        .withColumns({"topic": F.col("vote.topic"), "documents_in_topic": F.col("vote.documents")})
        .drop("vote")
    )
