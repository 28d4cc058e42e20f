"""Gives every document its topic, and describes the topics."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from scipy import sparse

from keyx_spark.settings.graph import GraphSettings
from keyx_spark.spark.phrase_graph.acronym_readings import READINGS_TYPE, list_readings
from keyx_spark.spark.phrase_graph.topic_model import TopicModel

_TELLING_PHRASES = 10
_LABEL_PHRASES = 3
_DIGITS = 6
_LOTS = 2**40
_MODEL_SCHEMA = (
    "terms array<string>, rarity array<double>, "
    "weights array<double>, columns array<long>, offsets array<long>"
)


def learn_topics(documents: DataFrame, size: int, settings: GraphSettings) -> TopicModel:
    """Fit the model to a sample, on an executor. Only the model comes to the driver."""
    count = settings.topics

    def fit(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if parts := list(batches):
            sample = pa.Table.from_batches(parts).sort_by("order").combine_chunks().to_batches()[0]
            terms, rarity, centres = TopicModel.fit(sample, size, count)
            arrays = {
                "terms": terms,
                "rarity": rarity,
                "weights": centres.data,
                "columns": centres.indices.astype(np.int64),
                "offsets": centres.indptr.astype(np.int64),
            }
            yield pa.record_batch(
                {name: pa.ListArray.from_arrays([0, len(a)], a) for name, a in arrays.items()}
            )

    # Hashes choose and order the sample, since the partitioning must have no say in either.
    order = F.xxhash64("language", "words", "keys")
    lot = F.pmod(F.xxhash64("id", order), F.lit(_LOTS))
    fitted = (
        documents.where(lot < _LOTS * settings.topic_sample / max(size, 1))
        .select("language", "words", "keys", order.alias("order"))
        .repartition(1)
        .mapInArrow(fit, _MODEL_SCHEMA)
        .collect()
    )
    terms, rarity, weights, columns, offsets = fitted[0] if fitted else ([], [], [], [], [0])
    centres = sparse.csr_array((weights, columns, offsets), (len(offsets) - 1, len(terms)), float)
    return TopicModel(pa.array(terms, pa.string()), np.array(rarity), centres)


def assign_topics(documents: DataFrame, model: Broadcast[TopicModel]) -> DataFrame:
    """The documents with `topic`, `score` and `context` in place of `language` and `words`.

    The same pass lists their `readings`, since acronyms are looked for in the keywords too.
    """
    kept = documents.drop("language", "words")
    names = kept.columns
    added = {"topic": "int", "score": "double", "context": "binary", "readings": READINGS_TYPE}
    schema = kept.withColumns({name: F.lit(None).cast(kind) for name, kind in added.items()}).schema

    def assign(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            columns = {name: batch[name] for name in names} | model.value.assign(batch)
            yield pa.record_batch(columns | {"readings": list_readings(batch)})

    return documents.mapInArrow(assign, schema)


def number_by_size(assigned: DataFrame) -> tuple[DataFrame, list[int]]:
    """The documents with the largest topic renumbered 0 and so on, and the topics' sizes."""
    counted = assigned.where(F.col("topic").isNotNull()).groupBy("topic").count().collect()
    ranked = sorted(counted, key=lambda row: (-row["count"], row.topic))
    numbers = {row.topic: number for number, row in enumerate(ranked)}
    table = [numbers.get(topic, -1) for topic in range(max(numbers, default=-1) + 1)]
    return assigned.withColumn("topic", _of_topic(table)), [row["count"] for row in ranked]


def describe_topics(phrases: DataFrame, sizes: list[int]) -> DataFrame:
    """The `topics` table.

    A phrase tells of its topic by the cosine of their sets of documents, which is high only if
    the phrase is common inside the topic and rare outside.
    """
    cosine = F.col("documents_in_topic") / F.sqrt(F.col("documents") * _of_topic(sizes))
    scored = phrases.where(F.col("topic").isNotNull()).withColumn("score", F.round(cosine, _DIGITS))
    # Most phrases are in one document. They need no sorting in a topic that has enough better ones.
    is_repeated = F.col("documents") > 1
    beats_lone = is_repeated & (cosine > 1 / F.sqrt(_of_topic(sizes)) + 2 * 10**-_DIGITS)
    counted = scored.groupBy("topic").agg(F.count("*"), F.count_if(beats_lone)).collect()
    members, better = [0] * len(sizes), [0] * len(sizes)
    for topic, *counts in counted:
        members[topic], better[topic] = counts
    best_first = Window.partitionBy("topic").orderBy(F.desc("score"), "best_rank", "key")
    telling = (
        scored.where(is_repeated | (_of_topic(better) < _TELLING_PHRASES))
        .withColumn("rank", F.row_number().over(best_first))
        .where(F.col("rank") <= _TELLING_PHRASES)
        .select("topic", F.struct("rank", F.struct("key", "label", "score").alias("it")).alias("p"))
        .groupBy("topic")
        .agg(F.sort_array(F.collect_list("p"))["it"].alias("phrases"))
    )
    topics = phrases.sparkSession.range(len(sizes), numPartitions=1)
    label = F.array_join(F.slice("phrases.label", 1, _LABEL_PHRASES), ", ")
    return (
        topics.select(F.col("id").cast("int").alias("topic"))
        .join(telling, "topic", "left")
        .select(
            "topic",
            F.coalesce(label, F.format_string("topic %d", "topic")).alias("label"),
            _of_topic(sizes).cast("long").alias("documents"),
            _of_topic(members).cast("long").alias("size"),
            F.coalesce("phrases", F.array()).alias("phrases"),
        )
        .repartition(1)
        .sortWithinPartitions("topic")
    )


def _of_topic(values: list[int]) -> Column:
    """`values[topic]`, or null for no topic."""
    return F.get(F.lit(values).cast("array<int>"), "topic")
