"""`keyx index`: bring an index up to date with a corpus, and publish that as a new run."""

import dataclasses
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import DataError, UsageError
from keyx_spark.recipe import Recipe
from keyx_spark.results import RESULT_SCHEMA, STATUSES
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.indexing import IndexingSettings
from keyx_spark.spark.changes import UPSERT, Survey, common_id_type, compare, digest, survey
from keyx_spark.spark.corpus import read_corpus
from keyx_spark.spark.deletions import read_deletions
from keyx_spark.spark.extraction import label_as_split, warm_up
from keyx_spark.spark.progress import progress
from keyx_spark.spark.publishing import Draft, OvertakenError, new_run
from keyx_spark.spark.runs import DIGEST, Run, Runs
from keyx_spark.spark.spreading import spread_measured
from keyx_spark.spark.storage import AnyPath, Storage

_MOST_BROADCAST_IDS = 500_000
_CHANGES_PER_FILE = 2_000_000
_UPDATE_ATTEMPTS = 5


def index_corpus(
    spark: SparkSession,
    inputs: AnyPath | Sequence[AnyPath],
    index: AnyPath,
    values: Mapping[str, Any] | None = None,
    notify: Callable[[str], None] = lambda _: None,
) -> Run:
    """Publish a run. `values` are settings by name; `notify` hears what the run is doing."""
    start = time.monotonic()
    values = values or {}
    storage = Storage(spark)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    recipe = Recipe.load(ExtractionSettings.pick(values), storage.read_bytes)
    job = _Job(
        spark,
        [os.fspath(path) for path in paths],
        recipe,
        recipe.fingerprint(),
        CorpusSettings.pick(values),
        IndexingSettings.pick(values),
        notify,
        start,
    )
    runs = Runs(storage, index)
    # An update can be repeated on top of a rival's run. A whole corpus would undo that run.
    for _ in range(_UPDATE_ATTEMPTS - 1 if job.settings.update else 0):
        try:
            return job.run(runs)
        except OvertakenError:
            notify("Another run was published meanwhile. Updating that one instead.")
    return job.run(runs)


@dataclass(frozen=True)
class _Job:
    spark: SparkSession
    inputs: list[str]
    recipe: Recipe
    fingerprint: dict[str, str]
    columns: CorpusSettings
    settings: IndexingSettings
    notify: Callable[[str], None]
    start: float

    def run(self, runs: Runs) -> Run:
        with new_run(runs, self.inputs) as draft:
            reason = self._reason_to_extract_all(draft.previous)
            warming = warm_up(self.spark, self.recipe)
            corpus, indexed = self._read(draft.previous)
            comparison = self._compare(corpus, indexed, reuse=reason is None)
            if indexed is not None:
                comparison.persist()
            try:
                sizes = survey(comparison, corpus)
                self._refuse_loss(sizes, draft.previous)
                self._announce(sizes, reason)
                compared = time.monotonic()
                warming.join()
                changes = comparison.where("change is not null").select("id", "change")
                counts = self._write_documents(draft, corpus, indexed, changes, sizes)
                self._write_changes(draft, changes, sizes)
            finally:
                comparison.unpersist()
            end = time.monotonic()
            timings = {
                "seconds": round(end - self.start, 3),
                "compare_seconds": round(compared - self.start, 3),
                "extract_seconds": round(end - compared, 3),
            }
            details = {
                "counts": counts,
                "extracted_bytes": sum(sizes.partition_bytes),
                "extracted_all_because": reason,
                "timings": timings,
                **self._origin(runs.storage),
            }
            return draft.publish(details, self.settings.keep_runs)

    def _origin(self, storage: Storage) -> dict[str, Any]:
        """What a run was made from."""
        return {
            "mode": "update" if self.settings.update else "full",
            "inputs": [storage.resolve(path) for path in self.inputs],
            "corpus_settings": dataclasses.asdict(self.columns),
            "settings": dataclasses.asdict(self.recipe.settings),
            "model_checksum": self.recipe.model.checksum,
            "fingerprint": self.fingerprint,
        }

    def _reason_to_extract_all(self, previous: Run | None) -> str | None:
        if previous is None:
            return None
        before = previous.manifest["fingerprint"]
        changed = [part for part, now in self.fingerprint.items() if before.get(part) != now]
        if not changed:
            return "a rebuild was asked for" if self.settings.rebuild else None
        reason = f"the {' and the '.join(changed)} changed"
        if "settings" in changed:
            reason += _differences(previous.manifest["settings"], self.recipe.settings)
        if self.settings.update:
            raise UsageError(
                f"An update would mix results of two kinds, since {reason}. Use what the last run "
                "used, or index the whole corpus once without --update."
            )
        return reason

    def _read(self, previous: Run | None) -> tuple[DataFrame, DataFrame | None]:
        """The input and the documents indexed so far, with ids of one type."""
        indexed = previous.read(self.spark, "documents") if previous else None
        if self.inputs:
            corpus = read_corpus(self.spark, self.inputs, self.columns)
        elif indexed is not None and self.settings.update:
            corpus = indexed.select("id", F.lit(b"").alias("text"), "language").limit(0)
        else:
            raise UsageError("There is no input, and no index to delete from. Check the paths.")
        if indexed is None:
            return corpus, None
        id_type = common_id_type(corpus.schema["id"].dataType, indexed.schema["id"].dataType)
        ids = F.col("id").cast(id_type)
        return corpus.withColumn("id", ids), indexed.withColumn("id", ids)

    def _compare(self, corpus: DataFrame, indexed: DataFrame | None, reuse: bool) -> DataFrame:
        deletions = None
        if path := self.settings.delete:
            id_type = corpus.schema["id"].dataType
            deletions = read_deletions(self.spark, path, self.columns.id_col, id_type)
        keep_absent = self.settings.update
        return compare(corpus, indexed, reuse=reuse, keep_absent=keep_absent, deletions=deletions)

    def _refuse_loss(self, sizes: Survey, previous: Run | None) -> None:
        if previous is None:
            if not sizes.documents:
                raise DataError("The input holds no documents. Check the job that wrote it.")
            return
        before = previous.manifest["counts"]["documents"]
        if sizes.deletes > self.settings.max_deleted * before and not self.settings.confirm_deletes:
            raise DataError(
                f"This run would remove {sizes.deletes:,} of the index's {before:,} documents, so "
                "the index was left as it is. If the input is complete, pass --confirm-deletes. "
                "If it holds only new and changed documents, pass --update."
            )

    def _announce(self, sizes: Survey, reason: str | None) -> None:
        if reason:
            self.notify(f"Every document is extracted again, because {reason}.")
        if sizes.unknown_deletes:
            self.notify(f"{sizes.unknown_deletes:,} of the ids to delete are not in the index.")
        megabytes = sum(sizes.partition_bytes) / 1e6
        self.notify(
            f"Extracting {sizes.upserts:,} of {sizes.documents:,} documents ({megabytes:,.1f} MB)."
        )

    def _write_documents(
        self,
        draft: Draft,
        corpus: DataFrame,
        indexed: DataFrame | None,
        changes: DataFrame,
        sizes: Survey,
    ) -> dict[str, int]:
        """Write the extracted and the carried documents, and return the run's counts."""
        changed = changes.select("id")
        if sizes.upserts + sizes.deletes <= _MOST_BROADCAST_IDS:
            changed = F.broadcast(changed)
        if not sizes.upserts:
            corpus = corpus.limit(0)
        elif sizes.upserts < sizes.documents:
            corpus = corpus.join(changed, "id", "semi")
        corpus = spread_measured(corpus, sizes.partition_bytes).select("*", digest())

        bytes_done = self.spark.sparkContext.accumulator(0)
        columns = ["id", *RESULT_SCHEMA.names, DIGEST]
        documents = label_as_split(corpus, self.recipe, bytes_done).select(columns)
        documents = documents.withColumn("extracted", F.lit(True))
        if indexed is not None and sizes.unchanged:
            carried = indexed.join(changed, "id", "anti").select(*columns, F.lit(False))
            documents = (
                documents.union(carried) if sizes.upserts else carried.toDF(*documents.columns)
            )

        # Spark adds a task's observations once, however often the task was tried.
        observed = Observation()
        status, extracted = F.col("status"), F.col("extracted")
        documents = documents.observe(
            observed,
            F.count("*").alias("documents"),
            F.count_if(extracted).alias("extracted"),
            F.count_if(~extracted).alias("reused"),
            *(F.count_if(status == name).alias(name) for name in STATUSES),
            F.count_if(extracted & (status == "error")).alias("failed"),
        )
        with progress("Extracting", sum(sizes.partition_bytes), lambda: bytes_done.value):
            # Phrases seldom repeat: dictionaries save a seventh of the space, for half as much
            # again of the JVM's time.
            draft.write("documents", documents.drop("extracted"), dictionaries=False)
        counts = dict.fromkeys(("documents", "extracted", "reused", "deleted", *STATUSES), 0)
        counts["deleted"] = sizes.deletes
        if sizes.upserts + sizes.unchanged:  # else Spark ran no task, and observed nothing
            counts |= observed.get
        if (counts["extracted"], counts["reused"]) != (sizes.upserts, sizes.unchanged):
            raise DataError("The input changed while it was read. Run again once it is complete.")
        self._refuse_failures(draft, counts.pop("failed", 0), sizes)
        return counts

    def _refuse_failures(self, draft: Draft, failed: int, sizes: Survey) -> None:
        # Rounded up, so that one bad document fails no corpus, however small.
        if failed > math.ceil(self.settings.max_failed * sizes.documents):
            example = draft.read(self.spark, "documents").where("status = 'error'").head(1)[0]
            raise DataError(
                f"{failed:,} of {sizes.documents:,} documents ended in error, so nothing was "
                f"published. One is {example.id!r}: {example.detail.rstrip('.')}. "
                "Mend the input, or raise --max-failed."
            )

    def _write_changes(self, draft: Draft, changes: DataFrame, sizes: Survey) -> None:
        if draft.previous is None:  # spares a first run another pass over the input
            documents = draft.read(self.spark, "documents")
            changes = documents.select("id", F.lit(UPSERT).alias("change"))
        files = 1 + (sizes.upserts + sizes.deletes) // _CHANGES_PER_FILE
        draft.write("changes", changes.coalesce(files))


def _differences(before: Mapping[str, Any], settings: ExtractionSettings) -> str:
    """Such as ` (top_k from 10 to 15)`. Word lists given in place are too long to show."""
    shown = [
        f"{name} from {before.get(name)} to {now}"
        for name, now in dataclasses.asdict(settings).items()
        if not isinstance(now, tuple) and before.get(name) != now
    ]
    return f" ({', '.join(shown)})" if shown else ""
