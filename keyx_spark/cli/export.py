"""`keyx export INDEX --url URL --target NAME`, or `keyx export INDEX --out FOLDER`."""

import argparse
import dataclasses
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.errors import RunError, UsageError
from keyx_spark.settings.export import ExportSettings
from keyx_spark.settings.spark import SparkSettings

SETTINGS = (ExportSettings, SparkSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX", help="The folder that `keyx index` wrote.")
    parser.add_argument("--out", metavar="FOLDER", help="Write bulk files here, and send nothing.")
    parser.add_argument("--run", metavar="ID", help="The run to export. Default: the newest.")


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    settings = ExportSettings.pick(values)
    if arguments.out and "url" in arguments:
        raise UsageError("--url sends to a server, and --out writes files. Give one of them.")
    if not arguments.out and not (settings.url and settings.target):
        raise UsageError(
            "Give --url and --target to send to a server, or --out to write bulk files."
        )

    from keyx_spark.spark.export import default_export_name, export_to_server
    from keyx_spark.spark.export_files import export_to_files
    from keyx_spark.spark.export_server import Server
    from keyx_spark.spark.runs import Runs
    from keyx_spark.spark.session import spark_session
    from keyx_spark.spark.storage import Storage

    server = None if arguments.out else Server.from_settings(settings)
    with spark_session("keyx export", conf=SparkSettings.pick(values).conf()) as spark:
        runs = Runs(Storage(spark), arguments.index)
        source = runs.open(arguments.run)
        name = settings.export_name or default_export_name(runs.root)
        settings = dataclasses.replace(settings, url=None, export_name=name)
        if server:
            outcome = export_to_server(source.read(spark, "documents"), server, settings)
            place = f"{server.url}/{settings.target}"
        else:
            out = Runs(runs.storage, arguments.out, "export")
            written, outcome = export_to_files(spark, runs, source, out, settings)
            place = f"{written.path.removeprefix('file:')}/bulk"

    counts = outcome.counts
    if outcome.failure:
        raise RunError(
            f"{outcome.failure}\nThe export stopped after {counts['upsert'] + counts['remove']:,} "
            "documents. The next one sends the rest."
        )
    print(printable(f"Run {source.id} → {place}"))
    print(
        f"{counts['upsert']:,} updated, {counts['remove']:,} removed, "
        f"{counts['unchanged']:,} unchanged, {counts['rejected']:,} rejected"
    )
    if counts["missing"]:
        print(f"{counts['missing']:,} not sent, since the target has no document with their id")
    if counts["foreign"]:
        print(
            f"{counts['foreign']:,} left alone: they are not in this run, and were exported under "
            f"another export_name than {printable(name)}. If this index has moved, set export_name "
            f"to their {settings.target_field}.export."
        )
    if counts["rejected"]:
        lines = [f"  {id!r}: {reason}" for id, reason in outcome.rejected]
        if unlisted := counts["rejected"] - len(lines):
            lines.append(f"  and {unlisted:,} more")
        raise RunError("\n".join(["Rejected, and to be tried again by the next export:", *lines]))
