"""Bringing a search index up to date with a run.

keyx keeps no record of what it sent. Each search document carries a digest of its keyx field, and
an export compares those with the run, so nothing that happened before can mislead it.
"""

import hashlib
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.settings.export import ExportSettings
from keyx_spark.spark.export_actions import bulk_actions, search_documents
from keyx_spark.spark.export_bulk import INVALID_ID, Action, Outcome, send_all
from keyx_spark.spark.export_client import Client
from keyx_spark.spark.export_server import Server
from keyx_spark.spark.export_target import HELD, Target


def default_export_name(root: str) -> str:
    """`root` is the index's resolved path, which search documents need not disclose."""
    return hashlib.sha256(root.encode(errors="surrogateescape")).hexdigest()[:12]


def export_to_server(documents: DataFrame, server: Server, settings: ExportSettings) -> Outcome:
    """Send what differs between a run's `documents` and the target."""

    def send(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"outcome": [_send(batches, server, settings).to_json()]})

    with Client(server) as client:
        target = Target(client, settings)
        target.prepare()
        slices = min(target.refresh(), settings.connections)
        held = _held(documents.sparkSession, server, settings, slices)
        actions = bulk_actions(
            search_documents(documents, settings),
            held,
            settings,
            observed=True,
        )
        # A shuffle and not coalesce, which would narrow the join to these few tasks as well.
        results = actions.repartition(settings.connections, "id").mapInArrow(send, "outcome string")
        outcome = Outcome()
        for row in results.collect():
            outcome.add(Outcome.from_json(row["outcome"]))
        if not outcome.failure:
            target.refresh()
        return outcome


def _held(spark: SparkSession, server: Server, settings: ExportSettings, slices: int) -> DataFrame:
    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with Client(server) as client:
            for batch in batches:
                for part in batch["id"].to_pylist():
                    yield from Target(client, settings).held(part, slices)

    schema = ", ".join(f"`{name}` string" for name in HELD.names)
    held = spark.range(slices, numPartitions=slices).mapInArrow(read, schema)
    return held.withColumn("ours", F.col("export") == F.lit(settings.export_name))


def _send(batches: Iterable[pa.RecordBatch], server: Server, settings: ExportSettings) -> Outcome:
    outcome = Outcome()

    def to_send() -> Iterator[Action]:
        for batch in batches:
            for id, action, lines in zip(*batch.to_pydict().values(), strict=True):
                if lines:
                    yield Action(id, action, lines.encode())
                elif action == "invalid":
                    outcome.reject(id, INVALID_ID)
                else:
                    outcome.counts[action] += 1

    with Client(server) as client:
        send_all(client, to_send(), settings.bulk_documents, outcome)
    return outcome
