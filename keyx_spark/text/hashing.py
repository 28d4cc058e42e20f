"""Words and phrases are known by 64-bit hashes, held in open-addressing tables.

A key's hash is a polynomial of its bytes, so a phrase's hash follows from those of its words, and
"real-time" hashes like "real time". Models store these hashes: changing one changes the format.
"""

import numpy as np

from keyx_spark.kernels import Array, inline

BASE = np.uint64(0x9E3779B97F4A7C15)
ZERO = np.uint64(0)
ONE = np.uint64(1)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


@inline
def mix(key: np.uint64) -> np.uint64:
    """Spread a key's bits evenly."""
    key = (key ^ (key >> _HALF)) * _MIXER
    return key ^ (key >> _HALF)


@inline
def home_slot(key: np.uint64, size: int) -> int:
    """Where a table of `size` slots, a power of two, looks for the key first."""
    return np.int64(mix(key)) & (size - 1)  # type: ignore[return-value]


@inline
def find_slot(keys: Array, size: int, key: np.uint64) -> int:
    """The slot of `keys[:size]` that holds the key, or the empty one where it belongs."""
    slot = home_slot(key, size)
    while keys[slot] != key and keys[slot] != ZERO:
        slot = (slot + 1) & (size - 1)
    return slot


@inline
def slots_for(entries: int) -> int:
    """The size of a table that these entries leave at least half empty."""
    size = 8
    while size < 2 * entries:
        size *= 2
    return size


def table_size(entries: int) -> int:
    return slots_for.py_func(entries)  # type: ignore[attr-defined]


@inline
def search(ordered: Array, key: np.uint64) -> int:
    """The position of a key in a sorted array, or -1."""
    low, size = 0, len(ordered)
    if size == 0:
        return -1
    while size > 1:
        half = size >> 1
        low += half * (ordered[low + half] <= key)
        size -= half
    return low if ordered[low] == key else -1


def packed(*names: str) -> Array:
    """Short names as sorted numbers, to be found with `search` and `pack_letters`."""
    numbers = {sum((ord(c) | 32) * 131**i for i, c in enumerate(name[::-1])) for name in names}
    return np.array(sorted({number % 2**64 for number in numbers}), np.uint64)


@inline
def pack_letters(chars: Array, start: int, end: int) -> np.uint64:
    """`chars[start:end]` as one number, whatever the case of its ASCII letters."""
    number = 0
    for i in range(start, end):
        number = number * 131 + (chars[i] | 32)
    return np.uint64(number)
