"""Bulk files. Each export is a run under OUT that holds what changed since the one before."""

import json
import sys
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import UsageError
from keyx_spark.settings.export import ExportSettings
from keyx_spark.spark.export_actions import bulk_actions, has_valid_id, mapping, search_documents
from keyx_spark.spark.export_bulk import INVALID_ID, MOST_EXAMPLES, Outcome
from keyx_spark.spark.publishing import new_run
from keyx_spark.spark.runs import Run, Runs

# Every id that was ever written. A removed one has no digest, and stays so that `resend` can
# remove it from a server that missed some files.
_LEDGER = "id string, digest string"


def export_to_files(
    spark: SparkSession, index: Runs, run: Run, out: Runs, settings: ExportSettings
) -> tuple[Run, Outcome]:
    destination = {
        "target": settings.target,
        "target_field": settings.target_field,
        "export_name": settings.export_name,
    }
    with new_run(out, inputs=[index.root]) as draft:
        ledger = spark.createDataFrame([], _LEDGER)
        if draft.previous:
            ledger = draft.previous.read(spark, "ledger")
            _refuse_another_destination(out, draft.previous.manifest["destination"], destination)
        wanted = search_documents(run.read(spark, "documents"), settings)
        actions = bulk_actions(
            wanted, _as_held(ledger, settings), settings, observed=False
        ).persist()
        try:
            outcome = _tally(actions)
            _write_bulk(actions, out, f"{draft.path}/bulk", settings.bulk_documents)
        finally:
            actions.unpersist()
        draft.write("ledger", _next_ledger(ledger, wanted))
        content = json.dumps(mapping(settings.target_field), indent=2) + "\n"
        out.storage.write_bytes(f"{draft.path}/mapping.json", content.encode())
        details = {"index_run": run.id, "destination": destination, "counts": outcome.counts}
        # keyx cannot know which files were loaded, so it prunes none.
        return draft.publish(details, keep=sys.maxsize), outcome


def _refuse_another_destination(out: Runs, before: dict[str, Any], now: dict[str, Any]) -> None:
    for name, value in before.items():
        if now[name] != value:
            raise UsageError(
                f"{out.name} holds exports whose {name} is {value!r}, and this one's is "
                f"{now[name]!r}. Give another folder, or set {name} as before to continue those."
            )


def _as_held(ledger: DataFrame, settings: ExportSettings) -> DataFrame:
    nothing = F.lit(None).cast("string")
    ours = F.col("digest").isNotNull() | F.lit(settings.resend)
    return ledger.withColumns({"index": nothing, "routing": nothing, "ours": ours})


def _next_ledger(ledger: DataFrame, wanted: DataFrame) -> DataFrame:
    current = wanted.where(has_valid_id()).select("id", "digest")
    return ledger.select("id").join(current, "id", "full")


def _tally(actions: DataFrame) -> Outcome:
    outcome = Outcome()
    outcome.counts.update(dict(actions.groupBy("action").count().collect()))
    if invalid := outcome.counts.pop("invalid", 0):
        outcome.counts["rejected"] = invalid
        ids = actions.where("action = 'invalid'").select(F.substring("id", 1, 100))
        outcome.rejected = [(id, INVALID_ID) for (id,) in ids.take(MOST_EXAMPLES)]
    return outcome


def _write_bulk(actions: DataFrame, out: Runs, path: str, most: int) -> None:
    lines = actions.select("lines").dropna()
    lines.write.option("maxRecordsPerFile", most).option("compression", "none").text(path)
    # Spark's first task writes a file even with no rows, and a server refuses an empty request.
    first = next((name for name in out.storage.list(path) if name.startswith("part-")), None)
    if first and not out.storage.read_bytes(f"{path}/{first}"):
        out.storage.delete(f"{path}/{first}")
