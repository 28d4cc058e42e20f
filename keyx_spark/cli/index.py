"""`keyx index`: label a corpus and publish it as a new run of an index."""

import argparse
import sys
from typing import Any

from keyx_spark.cli.show import describe
from keyx_spark.cli.terminal import printable
from keyx_spark.errors import UsageError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.indexing import IndexingSettings
from keyx_spark.settings.spark import SparkSettings

SETTINGS = (IndexingSettings, ExtractionSettings, CorpusSettings, SparkSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="File, folder or glob of documents. An update that only deletes needs none.",
    )
    parser.add_argument("index", metavar="INDEX", help="Folder of the index, made if need be.")


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    if not arguments.index or not (arguments.inputs or values.get("delete")):
        raise UsageError("Name the corpus and then the index: keyx index INPUT INDEX.")
    from keyx_spark.spark.session import spark_session

    with spark_session("keyx index", conf=SparkSettings.pick(values).conf()) as spark:
        from keyx_spark.spark.indexing import index_corpus

        published = index_corpus(spark, arguments.inputs, arguments.index, values, _notify)
    print(describe(published))


def _notify(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
