"""Gathering what the report shows. Only a bounded number of rows reaches the driver."""

import json

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.report import contents as limits
from keyx_spark.report.contents import Contents, Failure, Health, Phrase, Topic, Topics, Trends
from keyx_spark.results import REGIONS
from keyx_spark.spark.ids import id_as_text
from keyx_spark.spark.runs import Run, Runs


def gather(spark: SparkSession, index: Runs, run: Run, graph: Run | None = None) -> Contents:
    """Everything but the sample documents."""
    documents = run.read(spark, "documents")
    previous = index.open(run.previous) if run.previous in index.ids() else None
    earlier = previous.read(spark, "documents") if previous else None
    phrases = count_phrases(documents, earlier).persist()
    try:
        top = _best(phrases, F.col("documents"), limits.MOST_PHRASES)
        name = index.root.rpartition("/")[2]
        contents = Contents(name, _health(run, documents, phrases), top)
        if previous:
            contents.trends = _trends(phrases, run, previous)
    finally:
        phrases.unpersist()
    if graph:
        contents.topics = _topics(spark, graph)
        contents.phrases = _with_topics(top, graph.read(spark, "phrases"))
    return contents


def count_phrases(documents: DataFrame, earlier: DataFrame | None) -> DataFrame:
    """Each key with its commonest label, its documents now and before, and its count by region."""

    def occurrences(table: DataFrame, now: bool) -> DataFrame:
        phrases = table.select(F.inline("keyphrases"))
        return phrases.select(
            "key", _short("text").alias("label"), "region", F.lit(now).alias("now")
        )

    found = occurrences(documents, now=True)
    if earlier is not None:
        found = found.union(occurrences(earlier, now=False))
    now = F.col("now")
    counts = {"documents": now, "before": ~now}
    counts |= {region: now & (F.col("region") == region) for region in REGIONS}
    wordings = found.groupBy("key", "label").agg(
        *(F.count_if(condition).alias(name) for name, condition in counts.items())
    )
    commonest = F.min(F.struct(-F.col("documents"), "label"))["label"]
    totals = (F.sum(name).alias(name) for name in counts)
    return wordings.groupBy("key").agg(commonest.alias("label"), *totals).where("documents > 0")


def _short(column: str | Column, longest: int = limits.LONGEST_LABEL) -> Column:
    """One character more than the page shows, so that it can tell that there was more."""
    return F.substring(column, 1, longest + 1)


def _best(phrases: DataFrame, merit: Column, most: int) -> list[Phrase]:
    best = phrases.orderBy(merit.desc(), "key").limit(most)
    rows = best.select(_short("key", limits.LONGEST_NOTE), "label", "documents", "before")
    return [Phrase(*row) for row in rows.collect()]


def _trends(phrases: DataFrame, run: Run, previous: Run) -> Trends:
    size, size_before = (each.manifest["counts"]["documents"] for each in (run, previous))
    now, before = F.col("documents"), F.col("before")
    expected = before * size / max(size_before, 1)
    rising = phrases.where((before > 0) & (now > before) & (now > expected))
    # The gain in standard deviations of a count, which favours neither rare nor common phrases.
    surprise = (now - expected) / F.sqrt(now + expected)
    return Trends(
        documents=size_before,
        same_recipe=run.manifest["fingerprint"] == previous.manifest["fingerprint"],
        rising=_best(rising, surprise, limits.MOST_TRENDS),
        new=_best(phrases.where(before == 0), now, limits.MOST_TRENDS),
    )


def _health(run: Run, documents: DataFrame, phrases: DataFrame) -> Health:
    manifest = run.manifest
    counts = manifest["counts"]
    totals = (F.sum(name).alias(name) for name in ("documents", *REGIONS))
    distinct, keyphrases, *regions = phrases.agg(F.count("*"), *totals).fillna(0).collect()[0]
    return Health(
        run=run.id,
        facts={
            "finished": manifest["finished"].replace("T", " ").replace("+00:00", " UTC"),
            "method": manifest["settings"]["method"],
            "model": manifest["model_checksum"][:12],
        },
        counts=counts,
        seconds=manifest["timings"]["seconds"],
        megabytes=manifest["extracted_bytes"] / 1e6,
        languages=_languages(documents, counts["documents"]),
        keyphrases=keyphrases,
        regions=dict(zip(REGIONS, regions, strict=True)) if any(regions) else {},
        failures=_failures(documents) if counts["ok"] < counts["documents"] else [],
        distinct_phrases=distinct,
    )


def _languages(documents: DataFrame, total: int) -> list[tuple[str, int]]:
    language = F.coalesce(_short("language"), F.lit("none")).alias("language")
    counted = documents.groupBy(language).count().orderBy(F.desc("count"), "language")
    commonest: dict[str, int] = dict(counted.take(limits.MOST_LANGUAGES))
    others = total - sum(commonest.values())
    return [*commonest.items(), *([("others", others)] if others else [])]


def _failures(documents: DataFrame) -> list[Failure]:
    detail = F.coalesce(_short("detail", limits.LONGEST_NOTE), F.lit("")).alias("detail")
    reasons = documents.where("status != 'ok'").groupBy("status", detail)
    counted = reasons.agg(F.count("*").alias("count"), F.min(_short(id_as_text(documents))))
    ordered = counted.orderBy(F.desc("count"), "status", "detail")
    return [Failure(*row) for row in ordered.take(limits.MOST_FAILURES)]


def _topics(spark: SparkSession, graph: Run) -> Topics:
    rows = graph.read(spark, "topics").where("size(phrases) > 0").orderBy("topic")
    largest = [
        Topic(row.topic, row.documents, [(phrase.key, phrase.label) for phrase in row.phrases])
        for row in rows.take(limits.MOST_TOPICS)
    ]
    keys = [key for topic in largest[: limits.MAP_TOPICS] for key, _ in topic.phrases]
    related = graph.read(spark, "related")
    related = related.where(F.col("key").isin(keys) & F.col("related_key").isin(keys))
    pairs = related.select(F.least("key", "related_key"), F.greatest("key", "related_key"), "score")
    links = {(one, other): score for one, other, score in sorted(pairs.collect())}
    return Topics(
        index_run=graph.manifest["index_run"],
        count=graph.manifest["counts"]["topics"],
        largest=largest,
        links=[(*pair, score) for pair, score in links.items()],
    )


def _with_topics(top: list[Phrase], graph_phrases: DataFrame) -> list[Phrase]:
    names = F.array_append("aliases", F.col("key"))
    topics = graph_phrases.select(F.explode(names).alias("key"), "topic")
    # One literal, since each of thousands would cost a call to the JVM.
    wanted = F.explode(
        F.from_json(F.lit(json.dumps([phrase.key for phrase in top])), "array<string>")
    )
    keys = graph_phrases.sparkSession.range(1).select(wanted.alias("key"))
    topic_of: dict[str, int] = dict(topics.join(F.broadcast(keys), "key", "semi").collect())
    return [phrase._replace(topic=topic_of.get(phrase.key)) for phrase in top]
