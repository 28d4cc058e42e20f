"""Runs built by hand, and the outside programs that the report's and the export's tests need."""

import os

import pyarrow as pa
import pytest

from keyx_spark.results import RESULT_SCHEMA, STATUSES


def required(found, what):
    """Skips without an outside program, but not in CI, where that would hide the test."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def result(phrases, **columns):
    """A result row from {phrase: score}."""
    keyphrases = [
        {"text": text, "key": text.lower(), "score": score, "region": "positive"}
        | {"count": 1, "start": 0, "end": len(text)}
        for text, score in phrases.items()
    ]
    keywords = [{"text": text.split()[0], "score": score} for text, score in phrases.items()]
    row = {"status": "ok", "language": "en", "keywords": keywords, "keyphrases": keyphrases}
    return row | columns


def documents_frame(spark, results, id_type="string"):
    """The `documents` table of {id: result row}."""
    from pyspark.sql.pandas.types import from_arrow_schema

    schema = RESULT_SCHEMA.insert(0, pa.field("id", id_type))
    rows = [{"id": id} | row for id, row in results.items()]
    return spark.createDataFrame(rows, from_arrow_schema(schema)).coalesce(1)


def publish(spark, root, results, keep=1):
    from keyx_spark.spark.publishing import new_run
    from keyx_spark.spark.runs import Runs
    from keyx_spark.spark.storage import Storage

    with new_run(Runs(Storage(spark), root)) as draft:
        draft.write("documents", documents_frame(spark, results))
        statuses = [row["status"] for row in results.values()]
        counts = {status: statuses.count(status) for status in STATUSES}
        counts |= {"documents": len(results), "extracted": len(results), "reused": 0, "deleted": 0}
        details = {"counts": counts, "timings": {"seconds": 2.0}, "extracted_bytes": 1000}
        details |= {"settings": {"method": "cascade"}, "model_checksum": "", "fingerprint": {}}
        return draft.publish(details, keep=keep)
