"""Topics as weighted terms: learnt from a sample of the documents, then applied to all."""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from keyx_spark.spark.phrase_graph.communities import find_communities, membership
from keyx_spark.spark.phrase_graph.terms import read_terms

_RARITY_POWER = 0.75
_CONTEXT_TERMS = 12


class TopicModel(NamedTuple):
    """`rarity` weighs each of `terms`. `centres` is topics × terms, with unit rows."""

    terms: pa.Array
    rarity: np.ndarray
    centres: sparse.csr_array

    @classmethod
    def fit(cls, sample: pa.RecordBatch, corpus_size: int, count: int | None = None) -> Self:
        """Learn from rows as `read_terms` takes them. Their order is part of the seed."""
        found = read_terms(sample)
        terms = found.names.drop_null().unique().sort()
        matrix = found.matrix(len(sample), terms)
        documents = np.bincount(matrix.indices, minlength=len(terms))
        shared = np.flatnonzero(documents > 1)
        rarity = np.log((len(sample) + 1) / documents[shared]) ** _RARITY_POWER
        vectors = unit_rows(matrix[:, shared], rarity)
        labels = find_communities(vectors, resolution(corpus_size), count)
        return cls(terms.take(shared), rarity, unit_rows(membership(labels) @ vectors))

    def assign(self, documents: pa.RecordBatch) -> dict[str, pa.Array]:
        """Each row's nearest `topic`, its cosine as `score`, and its main terms as `context`."""
        vectors = unit_rows(read_terms(documents).matrix(len(documents), self.terms), self.rarity)
        # Column 0 wins only for a document that has no term of any topic.
        closeness = np.pad((vectors @ self.centres.T).toarray(), ((0, 0), (1, 0)))
        topics = closeness.argmax(axis=1) - 1
        return {
            "topic": pa.array(topics, pa.int32(), mask=topics < 0),
            "score": pa.array(closeness.max(axis=1).clip(1e-6, 1).round(6), mask=topics < 0),
            "context": _heaviest_columns(vectors, _CONTEXT_TERMS),
        }


def resolution(corpus_size: int) -> float:
    """Modularity's resolution, which gives a larger corpus finer topics."""
    return float(np.interp(np.log10(max(corpus_size, 1)), [1, 2, 3, 5], [1, 1.1, 1.2, 1.6]))


def unit_rows(matrix: sparse.csr_array, weights: np.ndarray | None = None) -> sparse.csr_array:
    """The matrix with its columns weighted, and each row that is not empty of length 1."""
    matrix = matrix.sorted_indices()
    if weights is not None:
        matrix.data *= weights[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix


def _heaviest_columns(vectors: sparse.csr_array, count: int) -> pa.Array:
    """Per row, the bytes of an int32 array, which Spark moves far faster than it does a list."""
    lengths = np.diff(vectors.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    # Whole numbers, so that a row's order is the same wherever it stands in the batch.
    order = np.argsort((rows << 21) - (vectors.data * 2**20).astype(int), kind="stable")
    kept = order[np.arange(len(rows)) - vectors.indptr[rows] < count]
    columns = vectors.indices[kept].astype(np.int32)
    offsets = np.append(0, np.cumsum(np.minimum(lengths, count))) * columns.itemsize
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(columns)]
    return pa.Array.from_buffers(pa.binary(), len(lengths), buffers)
