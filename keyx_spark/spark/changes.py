"""Compares an input with the run before: what to extract, to carry over and to delete."""

from collections import Counter
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from keyx_spark.errors import DataError
from keyx_spark.results import MAX_DOCUMENT_BYTES
from keyx_spark.spark.corpus import check_ids
from keyx_spark.spark.runs import DIGEST

UPSERT, DELETE = "upsert", "delete"
_WIDTHS: list[T.DataType] = [T.ByteType(), T.ShortType(), T.IntegerType(), T.LongType()]


@dataclass(frozen=True)
class Survey:
    """The sizes of a comparison."""

    documents: int  # in the input
    upserts: int
    deletes: int
    unchanged: int  # in the index, whether the input has them or not
    unknown_deletes: int
    partition_bytes: list[int]  # of text to extract, by partition of the input


def digest() -> Column:
    """Changes with a document's text or language. The length tells a null from the other column."""
    return F.xxhash64(F.octet_length("text"), "text", "language").alias(DIGEST)


def common_id_type(given: T.DataType, indexed: T.DataType) -> T.DataType:
    """The type in which an input's ids and an index's can be compared without loss."""
    if given in _WIDTHS and indexed in _WIDTHS:
        return max(given, indexed, key=_WIDTHS.index)
    if given != indexed:
        raise DataError(
            f"The input's ids are of type {given.simpleString()}, and the index's of type "
            f"{indexed.simpleString()}. Convert the ids, or index into a new folder."
        )
    return given


def compare(
    corpus: DataFrame,
    indexed: DataFrame | None,
    *,
    reuse: bool,
    keep_absent: bool,
    deletions: DataFrame | None = None,
) -> DataFrame:
    """A row per id with its `change`: upsert, delete or null. No text is shuffled or kept."""
    size = F.octet_length("text")
    given = (
        corpus.select(
            "id",
            digest(),
            F.when(size <= MAX_DOCUMENT_BYTES, size).alias("size"),
            F.spark_partition_id().alias("partition"),
        )
        .groupBy("id")
        .agg(
            F.count("*").alias("copies"),
            *(F.max(name).alias(name) for name in (DIGEST, "size", "partition")),
        )
    )
    if indexed is None:
        rows = given.withColumns({"old_digest": F.lit(None).cast("long"), "failed": F.lit(False)})
    else:
        failed = (F.col("status") == "error").alias("failed")
        old = indexed.select("id", F.col(DIGEST).alias("old_digest"), failed)
        rows = given.join(old, "id", "full")
    if deletions is None:
        rows = rows.withColumn("listed", F.lit(None).cast("boolean"))
    else:
        rows = rows.join(deletions.distinct().withColumn("listed", F.lit(True)), "id", "full")

    is_given, is_indexed = F.col("copies").isNotNull(), F.col("old_digest").isNotNull()
    is_listed = F.col("listed").isNotNull()
    is_current = is_indexed & (F.col(DIGEST) == F.col("old_digest")) & ~F.col("failed")
    change = F.when(is_given & ~(is_current & F.lit(reuse)), UPSERT).when(
        is_indexed & ~is_given & (is_listed | F.lit(not keep_absent)), DELETE
    )
    return rows.select(
        "id",
        change.alias("change"),
        "partition",
        "size",
        is_indexed.alias("indexed"),
        is_listed.alias("listed"),
        (is_given & (F.col("id").isNull() | (F.col("copies") > 1))).alias("bad_id"),
    )


def survey(comparison: DataFrame, corpus: DataFrame) -> Survey:
    """Count a comparison in one job, and refuse ids that are null, repeated or contradictory."""
    groups = (
        comparison.groupBy("change", "partition", "indexed", "listed", "bad_id")
        .agg(F.count("*").alias("rows"), F.sum("size").alias("bytes"))
        .collect()
    )
    if any(group.bad_id for group in groups):
        check_ids(corpus)  # which names them
        raise DataError("The input changed while it was read. Run again once it is complete.")
    given = [group for group in groups if group.partition is not None]
    if any(group.listed for group in given):
        both = comparison.where("listed and partition is not null").select("id").head(1)[0]
        raise DataError(
            f"The id {both.id!r} is both in the input and among the ids to delete. "
            "Remove it from one of them."
        )
    changes: Counter[str | None] = Counter()
    text_bytes: Counter[int] = Counter()
    for group in groups:
        changes[group.change] += group.rows
        if group.change == UPSERT:
            text_bytes[group.partition] += group.bytes or 0
    unknown = sum(group.rows for group in groups if group.listed and not group.indexed)
    return Survey(
        documents=sum(group.rows for group in given),
        upserts=changes[UPSERT],
        deletes=changes[DELETE],
        unchanged=changes[None] - unknown,
        unknown_deletes=unknown,
        partition_bytes=[size for _, size in sorted(text_bytes.items())],
    )
