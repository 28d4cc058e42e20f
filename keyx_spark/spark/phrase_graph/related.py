"""The edges of the phrase graph: each phrase's best neighbours."""

import math

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from keyx_spark.settings.graph import GraphSettings

# Only a document's best keyphrases are paired, so that a large top_k costs no more.
_PAIRED_PHRASES = 15


def vertex_id() -> Column:
    """A number for `key` that, unlike those GraphFrames gives out, no partitioning changes."""
    return F.xxhash64("key")


def least_shared(size: int, settings: GraphSettings) -> int:
    """In a large corpus, a pair seen once or twice is chance, and such pairs are most of all."""
    return settings.min_shared or max(1, math.ceil(math.cbrt(size / 5000) - 1e-9))


def list_vertices(phrases: DataFrame, size: int, settings: GraphSettings) -> DataFrame:
    """`id`, `key`, `label` and `documents` of the phrases common enough to have a neighbour."""
    common = phrases.where(F.col("documents") >= least_shared(size, settings))
    return common.select(vertex_id().alias("id"), "key", "label", "documents")


def best_neighbours(
    mentions: DataFrame, vertices: DataFrame, size: int, settings: GraphSettings
) -> DataFrame:
    """The `related` table.

    The score is normalised pointwise mutual information (Bouma, 2009), which is 0 for phrases
    that meet by chance however common they are, times n / (n + 1) for n shared documents, which
    keeps a single meeting of two rare phrases from coming first.
    """
    least = least_shared(size, settings)
    vertices = vertices.withColumnRenamed("documents", "own")
    shared = _count_pairs(mentions, vertices).where(F.col("documents") >= least)
    others = vertices.toDF("dst", "related_key", "related_label", "other")
    # With one more document that holds nothing, no pair is in all, and the divisor is never 0.
    together = F.col("documents") / (size + 1)
    by_chance = (F.col("own") / (size + 1)) * (F.col("other") / (size + 1))
    npmi = F.log(together / by_chance) / -F.log(together)
    score = F.round(npmi * F.col("documents") / (F.col("documents") + 1), 6)
    best_first = Window.partitionBy("id").orderBy(F.desc("score"), "related_key")
    return (
        both_ways(shared)
        .join(others, "dst")
        .withColumnRenamed("src", "id")
        .join(vertices, "id")
        .withColumn("score", score)
        .where(F.col("score") > 0)
        .withColumn("rank", F.row_number().over(best_first))
        .where(F.col("rank") <= settings.neighbours)
        .select("key", "related_key", "label", "related_label", "rank", "score", "documents")
    )


def both_ways(edges: DataFrame) -> DataFrame:
    """Each edge of `src`, `dst` and `documents`, and its reverse."""
    ways = F.array(
        F.struct("src", "dst"), F.struct(F.col("dst").alias("src"), F.col("src").alias("dst"))
    )
    return edges.select(F.inline(ways), "documents")


def _count_pairs(mentions: DataFrame, vertices: DataFrame) -> DataFrame:
    """How many `documents` hold both of the vertices `src` < `dst`."""
    held = (
        mentions.where(F.col("rank") < _PAIRED_PHRASES)
        .select("document", vertex_id().alias("id"))
        .join(vertices.select("id"), "id", "semi")
        .groupBy("document")
        .agg(F.collect_set("id").alias("ids"))
    )
    return (
        held.select(F.explode("ids").alias("src"), "ids")
        .select("src", F.explode("ids").alias("dst"))
        .where(F.col("src") < F.col("dst"))
        .groupBy("src", "dst")
        .agg(F.count("*").alias("documents"))
    )
