"""Corpora to index, and what an index of them must hold, both without Spark."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from keyx_spark import sample
from keyx_spark.extractor import Extractor

SAMPLE = [document["text"] for document in sample.documents()]


def texts(ids):
    """A distinct text for each whole number."""
    return {id: f"Report {id}. {SAMPLE[id % len(SAMPLE)]}" for id in ids}


def write_corpus(path, documents, id_type=None):
    """One Parquet file with one row group."""
    ids = pa.array(documents.keys(), id_type or pa.int64())
    pq.write_table(pa.table({"id": ids, "text": pa.array(documents.values(), pa.string())}), path)
    return path


def expected(documents, **settings):
    results = Extractor(**settings).extract(list(documents.values())).to_pylist()
    return by_id({"id": id} | result for id, result in zip(documents, results, strict=True))


def by_id(rows):
    """A list, so that a repeated row shows."""
    return sorted(rows, key=lambda row: row["id"])


def indexed(index):
    """The documents as a reader that follows the link finds them."""
    table = pq.read_table(Path(index, "latest", "documents"))
    return by_id(table.drop_columns("digest").to_pylist())


def changes(index):
    rows = pq.read_table(Path(index, "latest", "changes")).to_pylist()
    return sorted((row["id"], row["change"]) for row in rows)


def work(index):
    counts = json.loads(Path(index, "latest", "run.json").read_text())["counts"]
    return tuple(counts[name] for name in ("documents", "extracted", "reused", "deleted"))
