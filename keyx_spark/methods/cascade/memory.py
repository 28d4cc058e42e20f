"""The lexical memory: how much more often than the first stage expects a wording was gold.

A wording is a phrase, its first, inner or last word, its last letters, or the word on either side.
Only hashes are kept.
"""

import zlib

import numpy as np

from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.methods.cascade.columns import MEMORY_KEYS, matrix
from keyx_spark.text import gap
from keyx_spark.text.documents import Documents
from keyx_spark.text.hashing import BASE, ZERO, home_slot, mix, table_size

ENTRY = records(key="u8", gold="f4", expected="f4")

_PRIOR = 1.0  # gold and expected occurrences that every wording starts with
_RATE_BITS = np.uint64(0xFF)


class Memory:
    def __init__(self, entries: Array) -> None:
        ratio = (entries["gold"] + _PRIOR) / (entries["expected"] + _PRIOR)
        rates = (128 + 4 * np.round(10 * np.log(ratio))).clip(1, 255).astype(np.uint64)
        self._slots = np.zeros(table_size(len(entries)), np.uint64)
        _fill(entries["key"] & ~_RATE_BITS | rates, self._slots)

    def rates(self, keys: Array) -> Array:
        """A byte for each key of a uint64 matrix: 128 is as expected, and 0 is unknown."""
        rates = np.empty(keys.shape, np.uint8)
        _recall(self._slots, np.ascontiguousarray(keys).reshape(-1), rates.reshape(-1))
        return rates


def count_wordings(keys: Array, gold: Array, expected: Array) -> Array:
    """ENTRY rows from training rows, where `keys` is their matrix and a zero key counts nowhere."""
    flat = np.zeros(keys.size, ENTRY)
    flat["key"] = keys.reshape(-1)
    flat["gold"], flat["expected"] = gold.repeat(keys.shape[1]), expected.repeat(keys.shape[1])
    return added(flat[flat["key"] != 0])


def added(*parts: Array) -> Array:
    """The sum of memories, less the wordings with too little evidence to matter."""
    rows = np.concatenate(parts)
    keys, row = np.unique(rows["key"], return_inverse=True)
    entries = np.zeros(len(keys), ENTRY)
    entries["key"] = keys
    for name in ("gold", "expected"):
        entries[name] = np.bincount(row, rows[name], len(keys))
    return entries[entries["gold"] + entries["expected"] >= 0.25]


def wording_keys(documents: Documents, phrases: Array) -> Array:
    """The uint64 (phrases, MEMORY_KEYS) matrix for these candidates."""
    keys = np.zeros(len(phrases), MEMORY_KEYS)
    _find_wordings(documents.tokens, documents.words, phrases, keys)
    # The same word means something else in another column or language.
    salts = [f"{documents.lexicon.language} {name}".encode() for name in MEMORY_KEYS.names or ()]
    return matrix(keys) * np.array([zlib.crc32(salt) | 1 for salt in salts], np.uint64)


@inline
def _slot_of(slots: Array, key: np.uint64) -> int:
    key &= ~_RATE_BITS
    slot = home_slot(key, len(slots))
    while slots[slot] != ZERO and slots[slot] & ~_RATE_BITS != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def _fill(entries: Array, slots: Array) -> None:
    for i in range(len(entries)):
        slots[_slot_of(slots, entries[i])] = entries[i]


@kernel
def _recall(slots: Array, keys: Array, rates: Array) -> None:
    for i in range(len(keys)):
        rates[i] = slots[_slot_of(slots, keys[i])] & _RATE_BITS


@kernel
def _find_wordings(tokens: Array, words: Array, phrases: Array, keys: Array) -> None:
    for i in range(len(phrases)):
        start, row = phrases[i].token, keys[i]
        end = start + phrases[i].length
        last, is_single = tokens[end - 1], np.uint64(phrases[i].length == 1)
        row.phrase_rate = mix(phrases[i].key)
        row.first_rate = mix(words[tokens[start].word].key + is_single)
        row.last_rate = mix(words[last.word].key + is_single)
        row.ending_rate = mix(np.uint64(words[last.word].ending) * BASE + is_single)
        if end - start > 2:
            row.inner_rate = mix(words[tokens[end - 2].word].key)
        if not tokens[start].gap & gap.PHRASE:
            row.before_rate = mix(words[tokens[start - 1].word].key)
        if end < len(tokens) and not tokens[end].gap & gap.PHRASE:
            row.after_rate = mix(words[tokens[end].word].key)
