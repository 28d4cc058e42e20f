"""The lexical memory: how much more often than expected each wording was gold in training."""

import numpy as np

from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.methods.cascade.columns import WEIGHED_WORDINGS, WORDINGS
from keyx_spark.text.hashing import ZERO, home_slot, table_size

ENTRY = records(key="u8", gold="f4", expected="f4")

_PRIOR = 1.0  # gold and expected sightings that every wording starts with
_LEAST_EVIDENCE = 0.2
# A slot holds the upper bits of a key, then the amount of evidence, then the rate.
_VALUE_BITS = np.uint64(0xFFFF)
_WEIGHED = [list(WORDINGS).index(name) for name in WEIGHED_WORDINGS]


class Memory:
    def __init__(self, entries: Array) -> None:
        ratio = (entries["gold"] + _PRIOR) / (entries["expected"] + _PRIOR)
        # Both are coarse, so that the trees cannot tell one wording from another by them.
        rates = (128 + 3 * np.round(10 * np.log(ratio))).clip(1, 255).astype(np.uint64)
        seen = (1 + 2 * np.log2(1 + 4 * entries["expected"])).astype(np.uint64)
        self._slots = np.zeros(table_size(len(entries)), np.uint64)
        _fill(entries["key"] & ~_VALUE_BITS | seen << np.uint64(8) | rates, self._slots)

    def features(self, keys: Array) -> Array:
        """MEMORY_FEATURES for (rows, WORDINGS) keys. A rate of 128 is as expected; 0 is unknown."""
        values = np.empty(keys.shape, np.uint16)
        _recall(self._slots, np.ascontiguousarray(keys).reshape(-1), values.reshape(-1))
        return np.hstack([values.astype(np.uint8), (values[:, _WEIGHED] >> 8).astype(np.uint8)])


def sum_by_key(*parts: Array) -> Array:
    """One ENTRY per key of these records, with their sums."""
    keys, row = np.unique(np.concatenate([part["key"] for part in parts]), return_inverse=True)
    entries = np.zeros(len(keys), ENTRY)
    entries["key"] = keys
    for name in ("gold", "expected"):
        entries[name] = np.bincount(row, np.concatenate([part[name] for part in parts]), len(keys))
    return entries


def worth_keeping(entries: Array) -> Array:
    return entries[entries["gold"] + entries["expected"] >= _LEAST_EVIDENCE]


@inline
def _slot_of(slots: Array, key: np.uint64) -> int:
    """The slot that holds the key, or the empty one where it would go."""
    key &= ~_VALUE_BITS
    slot = home_slot(key, len(slots))
    while slots[slot] != ZERO and slots[slot] & ~_VALUE_BITS != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def _fill(entries: Array, slots: Array) -> None:
    for i in range(len(entries)):
        slots[_slot_of(slots, entries[i])] = entries[i]


@kernel
def _recall(slots: Array, keys: Array, values: Array) -> None:
    for i in range(len(keys)):
        values[i] = slots[_slot_of(slots, keys[i])] & _VALUE_BITS
