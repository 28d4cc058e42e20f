"""Finds many words, or their endings, in a fixed list: several times faster than a dict does."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, kernel
from keyx_spark.text.hashing import BASE, ONE, ZERO, find_slot, table_size

MISSING = -1
_WHOLE_WORD = 1 << 62


class Words(NamedTuple):
    """Word i is `chars[first[i]:first[i + 1]]`."""

    chars: Array
    first: Array

    @classmethod
    def of(cls, words: Collection[str]) -> "Words":
        chars = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
        return cls(chars, ragged.first_of(np.fromiter(map(len, words), np.int64, len(words))))


class WordTable:
    """Gives each word of a list its row, counted from `first_row`."""

    def __init__(self, words: Collection[str], first_row: int = 0) -> None:
        self._keys = np.zeros(table_size(len(words)), np.uint64)
        self._rows = np.zeros(len(self._keys), np.int32)
        rows = np.arange(first_row, first_row + len(words), dtype=np.int32)
        _visit(*Words.of(words), _WHOLE_WORD, True, self._keys, self._rows, rows)

    def rows(self, words: Words) -> Array:
        """Each word's row, or MISSING."""
        rows = np.full(len(words.first) - 1, MISSING, np.int32)
        self.fill_in(rows, words, _WHOLE_WORD)
        return rows

    def fill_in(self, rows: Array, words: Words, length: int) -> None:
        """Look up the last `length` letters of each word whose row is still MISSING."""
        _visit(*words, length, False, self._keys, self._rows, rows)


@kernel
def _visit(
    chars: Array,
    first: Array,
    length: int,
    adding: bool,
    keys: Array,
    slot_rows: Array,
    rows: Array,
) -> None:
    """Store the words' rows in their slots, or fetch those that are missing."""
    for word in range(len(rows)):
        if adding or rows[word] == MISSING:
            key, end = ONE, first[word + 1]
            for i in range(max(first[word], end - length), end):
                key = key * BASE + np.uint64(chars[i])
            slot = find_slot(keys, len(keys), key)
            if adding:
                keys[slot], slot_rows[slot] = key, rows[word]
            elif keys[slot] != ZERO:
                rows[word] = slot_rows[slot]
