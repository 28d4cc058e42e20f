"""Per-document lists in flat arrays: document d owns the rows `first[d]:first[d + 1]`."""

from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]


class Ranking(NamedTuple):
    """Each document's rows of some table, best first, with their scores."""

    first: Array
    row: Array
    score: Array

    def keep(self, wanted: Array) -> "Ranking":
        return Ranking(kept_first(self.first, wanted), self.row[wanted], self.score[wanted])

    def top(self, most: int | Array) -> "Ranking":
        """The first `most` rows of each document; one number, or one per document."""
        limit = most if isinstance(most, int) else spread(most, self.first)
        return self.keep(places(self.first) < limit)

    def mask(self, rows: int) -> Array:
        """Whether each of the table's rows is in the ranking."""
        listed = np.zeros(rows, bool)
        listed[self.row] = True
        return listed


def sizes(first: Array) -> Array:
    return first[1:] - first[:-1]


def first_of(counts: Array) -> Array:
    """The offsets of lists with these sizes."""
    first = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=first[1:])
    return first


def kept_first(first: Array, wanted: Array) -> Array:
    """The offsets after only the wanted rows are kept."""
    return np.flatnonzero(wanted).searchsorted(first)


def spread(values: Array, first: Array) -> Array:
    """Each document's value, once for each of its rows."""
    return values.repeat(sizes(first), axis=0)


def owners(first: Array) -> Array:
    """The document of each row."""
    return spread(np.arange(len(first) - 1), first)


def places(first: Array) -> Array:
    """The position of each row within its document."""
    return np.arange(first[-1]) - spread(first[:-1], first)


def reduce_lists(operation: np.ufunc, values: Array, first: Array) -> Array:
    """One value per document, such as the maximum; zero for a document without rows."""
    filled = sizes(first) > 0
    result = np.zeros((len(filled), *values.shape[1:]), values.dtype)
    result[filled] = operation.reduceat(values, first[:-1][filled], axis=0)
    return result


def share_of_best(values: Array, first: Array) -> Array:
    """Non-negative values over their document's largest, kept within (0, 1]."""
    best = spread(reduce_lists(np.maximum, values, first), first)
    return np.maximum(np.divide(values, best, out=np.ones(len(values)), where=best > 0), 1e-12)


def rank(first: Array, scores: Array) -> Ranking:
    """Sort each document's rows by falling, non-negative score. Ties keep their order.

    Document, single-precision score and row share one integer, because numpy sorts plain
    integers several times faster than it sorts by keys.
    """
    row_bits = len(scores).bit_length()
    assert row_bits + (len(first) - 2).bit_length() <= 33, "the batch is too large to rank"
    keys = spread(np.arange(len(first) - 1, dtype=np.uint64) << np.uint64(31), first)
    scores = scores.astype(np.float32)
    keys |= 0x7FFF_FFFF - scores.view(np.uint32)
    keys <<= np.uint64(row_bits)
    keys |= np.arange(len(scores), dtype=np.uint64)
    keys.sort()
    rows = (keys & np.uint64((1 << row_bits) - 1)).view(np.int64)
    return Ranking(first, rows, scores[rows].astype(np.float64))
