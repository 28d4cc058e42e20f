"""`keyx demo`: index the bundled sample and show the result."""

import argparse
import sys
import tempfile
from importlib import resources
from typing import Any

from keyx_spark import sample
from keyx_spark.cli import show
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.spark import SparkSettings

SETTINGS = (ExtractionSettings, SparkSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="INDEX", help="Local folder to keep the index in. Default: remove it."
    )


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    from keyx_spark.spark.indexing import index_corpus
    from keyx_spark.spark.session import spark_session

    with resources.as_file(sample.CORPUS) as corpus, tempfile.TemporaryDirectory() as scratch:
        folder = arguments.out or f"{scratch}/index"
        print(f"Indexing {corpus}", file=sys.stderr)
        with spark_session("keyx demo", conf=SparkSettings.pick(values).conf()) as spark:
            index_corpus(spark, [str(corpus)], folder, values | {"title_col": "title"})
        show.show(folder)
    print("\nFor your own corpus, run `keyx index INPUT INDEX`.")
    if not arguments.out:
        print("The sample's index was temporary; `keyx demo --out INDEX` keeps it.")
