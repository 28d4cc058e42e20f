"""`keyx report INDEX --out FILE.html`."""

import argparse
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.errors import UsageError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.spark import SparkSettings

SETTINGS = (CorpusSettings, SparkSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX", help="The folder that `keyx index` wrote.")
    parser.add_argument("--out", metavar="FILE.html", required=True, help="The page to write.")
    parser.add_argument(
        "--corpus",
        metavar="INPUT",
        action="append",
        help="The indexed corpus, to show passages of some documents. May be repeated. "
        "It is read with the run's corpus settings, unless you give others.",
    )
    parser.add_argument(
        "--graph", metavar="FOLDER", help="The folder that `keyx graph` wrote, to show topics."
    )
    parser.add_argument("--run", metavar="ID", help="The run to report on. Default: the newest.")


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    # This also keeps a slip from replacing a corpus file.
    if not arguments.out.lower().endswith((".html", ".htm")):
        raise UsageError(f"--out must name an .html file, not {arguments.out}.")

    from keyx_spark.report.index_page import render_report
    from keyx_spark.spark.corpus import read_corpus
    from keyx_spark.spark.report import gather
    from keyx_spark.spark.report_samples import sample_documents
    from keyx_spark.spark.runs import Runs
    from keyx_spark.spark.session import spark_session
    from keyx_spark.spark.storage import Storage

    with spark_session("keyx report", conf=SparkSettings.pick(values).conf()) as spark:
        storage = Storage(spark)
        index = Runs(storage, arguments.index)
        source = index.open(arguments.run)
        graph = Runs(storage, arguments.graph, "graph").open() if arguments.graph else None
        samples = None
        if arguments.corpus:
            columns = CorpusSettings.pick(source.manifest["corpus_settings"] | values)
            corpus = read_corpus(spark, arguments.corpus, columns)
            samples = sample_documents(source.read(spark, "documents"), corpus)
        contents = gather(spark, index, source, graph)
        contents.samples = samples
        page = render_report(contents)
        storage.write_bytes(arguments.out, page)
    print(printable(f"Wrote {arguments.out} ({len(page) / 1000:,.0f} kB)"))
    if samples and not samples.shown:
        print("It shows no documents: the corpus holds none with the text that the run labelled.")
