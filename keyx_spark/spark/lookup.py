"""A few documents of a run, read by Arrow from a local disk and by Spark from anywhere else."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from keyx_spark.errors import DataError
from keyx_spark.results import RESULT_SCHEMA
from keyx_spark.settings.spark import SparkSettings
from keyx_spark.spark.runs import Run
from keyx_spark.spark.storage import Storage, needs_hadoop

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def find_documents(
    run: Run,
    spark: "SparkSession | None",
    limit: int,
    ids: Sequence[str] = (),
    status: str | None = None,
) -> list[dict[str, Any]]:
    """The first `limit` documents that have one of the ids, read as text, and the status."""
    columns = ["id", *RESULT_SCHEMA.names]
    wanted = {"id": list(ids), "status": [status] if status else []}
    wanted = {column: values for column, values in wanted.items() if values}
    if spark is not None:
        rows = run.read(spark, "documents").select(columns)
        for column, values in wanted.items():
            rows = rows.where(rows[column].cast("string").isin(values))
        return [row.asDict(recursive=True) for row in rows.head(limit)]

    import pyarrow.dataset as ds

    condition = ds.scalar(True)
    for column, values in wanted.items():
        condition &= ds.field(column).cast(pa.string()).isin(values)
    folder = Storage().local_path(run.table_path("documents"))
    try:
        return ds.dataset(folder).head(limit, columns=columns, filter=condition).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise DataError(
            f"{folder} is damaged ({error}). Restore it, or index into a new folder."
        ) from None


@contextlib.contextmanager
def session_for(index: str, settings: SparkSettings) -> Iterator["SparkSession | None"]:
    """A session to read the index with; None on a local disk, which needs none."""
    if not needs_hadoop(index):
        yield None
        return
    from keyx_spark.spark.session import spark_session

    with spark_session("keyx show", conf=settings.conf()) as spark:
        yield spark
