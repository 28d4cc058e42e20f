"""Reading published runs: ROOT/runs/<run id>/ holds Parquet tables and, written last, run.json."""

import contextlib
import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from keyx_spark.errors import DataError, UsageError
from keyx_spark.spark.storage import AnyPath, Storage, literal

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

FORMAT_VERSION = 1
MANIFEST = "run.json"
# The run's number, its start in UTC and a random part. The number alone gives the order.
RUN_ID = re.compile(r"(?P<number>\d{6,})-(?P<start>\d{8}T\d{6}Z)-[0-9a-f]{8}")
# The column of `documents` by which a later run knows that a document has not changed.
DIGEST = "digest"


def run_number(run_id: str | None) -> int:
    """A run's place in its chain, from 1; 0 for no run."""
    return int(run_id.partition("-")[0]) if run_id else 0


@dataclass(frozen=True)
class Run:
    """A complete run. It never changes, though pruning may remove it."""

    id: str
    path: str
    manifest: dict[str, Any]

    @property
    def previous(self) -> str | None:
        """The id of the run that this one followed."""
        return self.manifest["previous"]

    def table_path(self, table: str) -> str:
        if table not in self.manifest["tables"]:
            tables = ", ".join(self.manifest["tables"])
            raise UsageError(f"Run {self.id} has no table {table!r}. It has: {tables}.")
        return f"{self.path}/{table}"

    def read(self, spark: "SparkSession", table: str) -> "DataFrame":
        from pyspark.sql.types import StructType

        path = literal(self.table_path(table))
        # The recorded schema saves the Spark job that would infer it.
        schema = StructType.fromJson(self.manifest["tables"][table])
        return spark.read.schema(schema).parquet(path)


class Runs:
    """The runs under one folder. `kind` is the command that writes them: index or graph."""

    def __init__(self, storage: Storage, root: AnyPath, kind: str = "index") -> None:
        self.storage = storage
        self.name = str(root)
        self.root = storage.resolve(root)
        self.kind = kind

    def folder(self, run_id: str) -> str:
        return f"{self.root}/runs/{run_id}"

    def started(self) -> list[str]:
        """The ids of all runs, complete or not, oldest first."""
        names = self.storage.list(f"{self.root}/runs")
        return sorted(filter(RUN_ID.fullmatch, names), key=run_number)

    def is_complete(self, run_id: str) -> bool:
        return self.storage.exists(f"{self.folder(run_id)}/{MANIFEST}")

    def ids(self) -> list[str]:
        """The ids of the complete runs, oldest first."""
        return list(filter(self.is_complete, self.started()))

    def latest_id(self) -> str | None:
        listed = None
        # A run may be published, and prune all the others, while this looks. So look again.
        while (started := self.started()) != listed:
            if run_id := next(filter(self.is_complete, reversed(started)), None):
                return run_id
            listed = started
        return None

    def latest(self) -> Run | None:
        while run_id := self.latest_id():
            with contextlib.suppress(FileNotFoundError):  # pruned just now
                return self._load(run_id)
        return None

    def open(self, run_id: str | None = None) -> Run:
        """The run with this id, or the newest. It is an error if there is none."""
        if run_id in (None, "latest"):
            if newest := self.latest():
                return newest
        elif run_id in (ids := self.ids()):
            return self._load(run_id)
        elif ids:
            raise UsageError(f"{self.name} has no run {run_id!r}. It has: {', '.join(ids)}.")
        if not self.storage.exists(self.root):
            raise UsageError(f"{self.name} does not exist. `keyx {self.kind}` creates it.")
        raise DataError(
            f"{self.name} holds no complete run. Give the folder that `keyx {self.kind}` wrote, "
            "the one with runs/ in it."
        )

    def _load(self, run_id: str) -> Run:
        path = f"{self.folder(run_id)}/{MANIFEST}"
        try:
            manifest = json.loads(self.storage.read_bytes(path))
            version = manifest["format_version"]
            if version > FORMAT_VERSION:
                raise DataError(
                    f"{self.name} has format version {version}, and this keyx reads up to "
                    f"{FORMAT_VERSION}. Upgrade keyx."
                )
            kind, _, _ = manifest["kind"], manifest["previous"], manifest["tables"]
        except DataError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise DataError(
                f"{path} is damaged ({error!r}). Restore it, or delete it to go back one run."
            ) from None
        if kind != self.kind:
            raise UsageError(
                f"{self.name} was written by `keyx {kind}`, not by `keyx {self.kind}`. "
                "Give another folder."
            )
        return Run(run_id, self.folder(run_id), manifest)


def read_index(
    spark: "SparkSession", path: AnyPath, table: str = "documents", run: str | None = None
) -> "DataFrame":
    """A table of an index, `documents` or `changes`, from the newest run or the one named."""
    return Runs(Storage(spark), path).open(run).read(spark, table).drop(DIGEST)
