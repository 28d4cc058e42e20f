"""`keyx show`: an index's summary and documents. On a local disk it needs no Spark and no Java."""

import argparse
import itertools
import json
from collections.abc import Sequence
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.errors import DataError, UsageError
from keyx_spark.results import STATUSES
from keyx_spark.settings.spark import SparkSettings
from keyx_spark.spark.lookup import find_documents, session_for
from keyx_spark.spark.runs import Run, Runs
from keyx_spark.spark.storage import AnyPath, Storage

SETTINGS = (SparkSettings,)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX", help="Folder that `keyx index` wrote.")
    parser.add_argument("--id", action="append", default=[], help="Only this one. May be repeated.")
    parser.add_argument("--status", choices=STATUSES, help="Only documents with this status.")
    parser.add_argument("--limit", type=int, metavar="N", help="Most documents. Default: 10.")
    parser.add_argument("--run", metavar="ID", help="An earlier run. Default: the newest.")
    parser.add_argument("--runs", action="store_true", help="List the runs instead.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object per line.")


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    ids: list[str] = arguments.id
    limit = len(ids) or 10 if arguments.limit is None else arguments.limit
    if limit < 0:
        raise UsageError(f"--limit must be at least 0, not {limit}.")
    with session_for(arguments.index, SparkSettings.pick(values)) as spark:
        runs = Runs(Storage(spark), arguments.index)
        chosen = runs.open(arguments.run)
        if arguments.runs:
            for each in map(runs.open, runs.ids()):
                print(json.dumps(each.manifest) if arguments.json else f"{each.id}  {_work(each)}")
            return
        documents = find_documents(chosen, spark, limit, ids, arguments.status)
    if arguments.json:
        for document in documents:
            print(json.dumps(document, default=str))
    else:
        _print(chosen, documents)
    found = {str(document["id"]) for document in documents}
    if len(documents) < limit and (missing := [*itertools.filterfalse(found.__contains__, ids)]):
        which = f" with status {arguments.status}" if arguments.status else ""
        raise DataError(f"The index has no document {missing[0]!r}{which}. Check the id.")


def show(index: AnyPath, limit: int = 5) -> None:
    """Print the summary and the first documents of an index on the local disk."""
    newest = Runs(Storage(), index).open()
    _print(newest, find_documents(newest, None, limit))


def describe(run: Run) -> str:
    """A run's counts, speed and place."""
    counts, timings = run.manifest["counts"], run.manifest["timings"]
    statuses = ", ".join(f"{counts[name]:,} {name}" for name in STATUSES if counts[name])
    speed = ""
    if counts["extracted"]:
        seconds = max(timings["extract_seconds"], 0.001)
        speed = (
            f", extracting {counts['extracted'] / seconds:,.0f} documents/s "
            f"({run.manifest['extracted_bytes'] / seconds / 1e6:,.2f} MB/s)"
        )
    lines = [
        f"Run        {run.id}",
        f"Documents  {counts['documents']:,}" + (f" ({statuses})" if statuses else ""),
        f"Work       {_work(run)}",
        f"Time       {timings['seconds']:,.1f} s{speed}",
        f"Result     {printable(run.table_path('documents').removeprefix('file:'))}",
    ]
    lines += [
        f"See why with: keyx show INDEX --status {name}"
        for name in ("too_large", "error")
        if counts[name]
    ]
    return "\n".join(lines)


def _work(run: Run) -> str:
    counts = run.manifest["counts"]
    return ", ".join(f"{counts[name]:,} {name}" for name in ("extracted", "reused", "deleted"))


def _print(run: Run, documents: Sequence[dict[str, Any]]) -> None:
    print(describe(run))
    for document in documents:
        print(f"\n{printable(document['id'])}  [{printable(document['language'] or '-')}]")
        if document["status"] != "ok":
            print(f"  {printable(document['status'])}: {printable(document['detail'])}")
            continue
        for column in ("keyphrases", "keywords"):
            texts = ", ".join(item["text"] for item in document[column])
            print(f"  {column + ':':11} {printable(texts) or '(none)'}")
