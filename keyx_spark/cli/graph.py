"""`keyx graph`: an index's vocabulary, related phrases and topics."""

import argparse
import functools
import os
import sys
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.settings.graph import GraphSettings
from keyx_spark.settings.spark import SparkSettings
from keyx_spark.spark.runs import Runs
from keyx_spark.spark.storage import Storage, needs_hadoop

SETTINGS = (GraphSettings, SparkSettings)

_SHOWN_TOPICS = 20
# Below this, the JVM's optimising compiler costs more than it saves.
_LARGE_INDEX = 400_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX", help="Folder that `keyx index` wrote.")
    parser.add_argument("out", metavar="OUT", help="Folder of the graph, made if need be.")
    parser.add_argument(
        "--run", metavar="ID", help="Run of the index to read. Default: the newest."
    )


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    settings, conf = GraphSettings.pick(values), SparkSettings.pick(values).conf()
    notify = functools.partial(print, file=sys.stderr, flush=True)
    from keyx_spark.spark.session import spark_session

    is_large = _may_be_large(arguments.index, arguments.run)
    with spark_session("keyx graph", conf=conf, jvm_bound=is_large) as spark:
        from keyx_spark.spark.phrase_graph.job import build_graph

        published = build_graph(
            spark, arguments.index, arguments.out, settings, index_run=arguments.run, notify=notify
        )
        largest = published.read(spark, "topics").orderBy("topic").take(_SHOWN_TOPICS)

    counts = published.manifest["counts"]
    print(f"Published {printable(published.path)}")
    print(
        "{phrases:,} phrases, {aliases:,} acronyms merged, {topics:,} topics for "
        "{documents_with_topic:,} of {documents:,} documents".format_map(counts)
    )
    if largest:
        print("\ntopic  documents  phrases")
    for topic in largest:
        print(f"{topic.topic:>5}  {topic.documents:>9,}  {printable(topic.label)}")
    if settings.topics and counts["topics"] < settings.topics:
        notify(f"The index shows fewer topics than the {settings.topics} asked for.")


def _may_be_large(index: str, run_id: str | None) -> bool:
    """As far as can be told before Spark starts. A path without a scheme may yet be on HDFS."""
    if needs_hadoop(index) or not os.path.isdir(index):
        return True
    return Runs(Storage(None), index).open(run_id).manifest["counts"]["documents"] >= _LARGE_INDEX
