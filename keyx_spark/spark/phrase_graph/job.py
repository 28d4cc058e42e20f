"""Builds the four tables of an index's graph, and publishes them as a run."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterator

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.settings.graph import GraphSettings
from keyx_spark.spark.phrase_graph import acronyms, topics
from keyx_spark.spark.phrase_graph.centrality import page_rank
from keyx_spark.spark.phrase_graph.jar import load_graphframes
from keyx_spark.spark.phrase_graph.related import (
    best_neighbours,
    least_shared,
    list_vertices,
    vertex_id,
)
from keyx_spark.spark.phrase_graph.vocabulary import count_phrases, list_mentions
from keyx_spark.spark.publishing import Draft, new_run
from keyx_spark.spark.runs import Run, Runs
from keyx_spark.spark.storage import AnyPath, Storage, literal

_WORK = "_work"
_MOST_KEYWORDS = 100
_DOCUMENTS_PER_PARTITION = 20_000


def build_graph(
    spark: SparkSession,
    index: AnyPath,
    out: AnyPath,
    settings: GraphSettings,
    *,
    index_run: str | None = None,
    keep_runs: int = 3,
    notify: Callable[[str], None] = lambda message: None,
) -> Run:
    """Publish under `out` the graph of a run of `index`, by default its newest."""
    start = time.monotonic()
    storage = Storage(spark)
    source = Runs(storage, index).open(index_run)
    size = source.manifest["counts"]["documents"]
    with new_run(Runs(storage, out, "graph"), inputs=[index]) as draft, _sized_for(spark, size):
        load_graphframes(spark)
        counts = _write_tables(source.read(spark, "documents"), size, settings, draft, notify)
        storage.delete(f"{draft.path}/{_WORK}")
        used = dataclasses.replace(settings, min_shared=least_shared(size, settings))
        details = {
            "index_run": source.id,
            "settings": dataclasses.asdict(used),
            "counts": counts,
            "timings": {"seconds": round(time.monotonic() - start, 3)},
        }
        return draft.publish(details, keep_runs)


def topic_inputs(index: DataFrame) -> DataFrame:
    """The columns of an index's documents that the graph is made of."""
    return index.select(
        "id",
        "language",
        F.slice("keywords.text", 1, _MOST_KEYWORDS).alias("words"),
        F.col("keyphrases.key").alias("keys"),
        F.col("keyphrases.text").alias("texts"),
    )


def _write_tables(
    index: DataFrame,
    size: int,
    settings: GraphSettings,
    draft: Draft,
    notify: Callable[[str], None],
) -> dict[str, int]:
    spark = index.sparkSession

    def read(table: str, like: DataFrame) -> DataFrame:
        return spark.read.schema(like.schema).parquet(literal(f"{draft.path}/{table}"))

    def saved(name: str, rows: DataFrame) -> DataFrame:
        # Unlike a cache, files keep plans short, take no memory and outlive an executor.
        # Spark also knows their size, and joins a small one without shuffling the other side.
        rows.write.option("parquet.enable.dictionary", False).parquet(
            f"{draft.path}/{_WORK}/{name}"
        )
        return read(f"{_WORK}/{name}", rows)

    notify("Finding topics")
    documents = topic_inputs(index)
    model = spark.sparkContext.broadcast(topics.learn_topics(documents, size, settings))
    documents = topics.assign_topics(documents, model)
    documents = saved(
        "documents", documents.withColumn("document", F.monotonically_increasing_id())
    )
    documents, sizes = topics.number_by_size(documents)
    draft.write("document_topics", documents.select("id", "topic", "score"))

    notify("Counting phrases")
    aliases = acronyms.infer_aliases(documents, model, size)
    aliases = saved("aliases", aliases if settings.merge_acronyms else aliases.limit(0))
    model.destroy()
    mentions = acronyms.merge_aliases(list_mentions(documents), aliases)
    phrases = saved("phrases", count_phrases(mentions, size))
    draft.write("topics", topics.describe_topics(phrases, sizes))

    notify("Relating phrases")
    vertices = saved("vertices", list_vertices(phrases, size, settings))
    related = best_neighbours(mentions, vertices, size, settings)
    draft.write("related", related)
    related = read("related", related)

    notify("Ranking phrases")
    distinct, mean = phrases.agg(
        F.count("*"), F.try_divide(F.sum("documents"), F.count("*"))
    ).collect()[0]
    ranks = saved("ranks", page_rank(vertices, related))
    draft.write("phrases", _phrases_table(phrases, ranks, aliases, mean))
    return {
        "documents": size,
        "documents_with_topic": sum(sizes),
        "phrases": distinct,
        "aliases": aliases.count(),
        "related": related.count(),
        "topics": len(sizes),
    }


def _phrases_table(
    phrases: DataFrame, ranks: DataFrame, aliases: DataFrame, mean_documents: float | None
) -> DataFrame:
    listed = aliases.groupBy("key").agg(F.sort_array(F.collect_list("alias")).alias("aliases"))
    # A phrase with no neighbour neither gives nor gets, so it keeps the rank it starts with.
    centrality = F.coalesce("rank", "documents") / F.lit(mean_documents)
    return (
        phrases.withColumn("id", vertex_id())
        .join(ranks, "id", "left")
        .join(F.broadcast(listed), "key", "left")
        .select(
            "key",
            "label",
            "documents",
            F.round(centrality, 6).alias("centrality"),
            "topic",
            F.coalesce("aliases", F.array()).alias("aliases"),
        )
    )


@contextlib.contextmanager
def _sized_for(spark: SparkSession, size: int) -> Iterator[None]:
    """Spark settings for this job. On a small index, planning and tasks are all of its cost."""
    partitions = "spark.sql.shuffle.partitions"
    needed = size // _DOCUMENTS_PER_PARTITION + 1
    wanted = {"spark.sql.parquet.columnarReaderBatchSize": "2048"}
    if needed < int(spark.conf.get(partitions) or 0):
        wanted[partitions] = str(needed)
    if needed == 1:
        wanted |= {
            "spark.sql.adaptive.enabled": "false",
            "spark.sql.autoBroadcastJoinThreshold": "-1",
            "spark.sql.codegen.wholeStage": "false",
        }
    before = {name: spark.conf.get(name) for name in wanted}
    try:
        for name, value in wanted.items():
            spark.conf.set(name, value)
        yield
    finally:
        for name, previous in before.items():
            spark.conf.set(name, str(previous))
