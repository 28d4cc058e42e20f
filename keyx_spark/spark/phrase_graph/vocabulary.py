"""One row per phrase of the corpus."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

_DOCUMENTS_PER_TASK = 50_000
_SCHEMA = (
    "key string, label string, documents long, topic int, documents_in_topic long, best_rank int"
)


def list_mentions(documents: DataFrame) -> DataFrame:
    """A row per document and keyphrase, with its `key`, `text` and `rank` from 0."""
    mentions = documents.select(
        "document", "topic", "texts", F.posexplode("keys").alias("rank", "key")
    )
    return mentions.withColumn("text", F.get("texts", "rank")).drop("texts")


def count_phrases(mentions: DataFrame, size: int) -> DataFrame:
    """Each `key`, with its commonest wording as `label` and its documents' commonest `topic`.

    Also `documents`, `documents_in_topic`, and the `best_rank` that it has in any of them.
    Arrow does this after one shuffle, where Spark SQL would need two, and three sorts of strings.
    """
    return (
        mentions.select("key", "text", "topic", "rank", "document")
        .repartition(size // _DOCUMENTS_PER_TASK + 1, "key")
        .mapInArrow(_count, _SCHEMA)
    )


def _count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    parts = [batch for batch in batches if len(batch)]
    if not parts:
        return
    mentions = pa.Table.from_batches(parts)
    keys = mentions["key"].combine_chunks().dictionary_encode()
    phrase = keys.indices.to_numpy()
    document, rank = mentions["document"].to_numpy(), mentions["rank"].to_numpy()

    # A document may hold both an acronym and its expansion. The better ranked one counts.
    order = np.lexsort((rank, document, phrase))
    kept = order[_run_starts(phrase[order]) | _run_starts(document[order])]
    mentions = mentions.select(["text", "topic"]).append_column("phrase", keys.indices).take(kept)
    topics = _commonest(mentions, "topic")
    columns = {
        "key": keys.dictionary,
        "label": _commonest(mentions, "text")["text"],
        "documents": np.bincount(phrase[kept]),
        "topic": topics["topic"],
        "documents_in_topic": topics["topic_count"],
        "best_rank": np.minimum.reduceat(rank[kept], np.flatnonzero(_run_starts(phrase[kept]))),
    }
    yield from pa.table(columns).to_batches(max_chunksize=50_000)


def _commonest(mentions: pa.Table, column: str) -> pa.Table:
    """A row per phrase, in order. A tie goes to the last value: lower case before capitals."""
    counted = mentions.group_by(["phrase", column], use_threads=False).aggregate(
        [(column, "count")]
    )
    counted = counted.sort_by(
        [("phrase", "ascending"), (f"{column}_count", "descending"), (column, "descending")]
    )
    return counted.filter(_run_starts(counted["phrase"].to_numpy()))


def _run_starts(values: np.ndarray) -> np.ndarray:
    return np.diff(values, prepend=-1) != 0
