"""Writes stretches of a batch's text as UTF-8, the way they read."""

import numpy as np

from keyx_spark.kernels import Array, kernel
from keyx_spark.text import char

_SPACE = ord(" ")


def spell(
    chars: Array, classes: Array, starts: Array, ends: Array, terminated: bool = False
) -> tuple[Array, Array]:
    """The bytes of each stretch and their offsets; `terminated` ends each with a zero byte."""
    starts, ends = starts.astype(np.int64), ends.astype(np.int64)
    data = np.empty(4 * int((ends - starts).sum()) + len(starts), np.uint8)
    offsets = np.zeros(len(starts) + 1, np.int32)
    _spell(chars, classes, starts, ends, terminated, data, offsets)
    return data[: offsets[-1]].copy(), offsets


@kernel
def _spell(
    chars: Array,
    classes: Array,
    starts: Array,
    ends: Array,
    terminated: bool,
    data: Array,
    offsets: Array,
) -> None:
    size = 0
    for row in range(len(starts)):
        spaced, runs_on, before = False, False, char.SPACE
        for i in range(starts[row], ends[row]):
            code, kind = np.int64(chars[i]), classes[i]
            if code == char.FILLER or (kind == char.INVISIBLE and code < _SPACE):  # a hidden wrap
                continue
            if char.SPACE <= kind <= char.PARAGRAPH:
                # A line wrapped at a hyphen, or in a script without spaces, gains no space.
                if before == char.UNSPACED_LAST:
                    spaced |= code == _SPACE
                else:
                    spaced |= not runs_on
                continue
            if spaced:
                data[size] = _SPACE
                size += 1
            is_hyphen = kind == char.HYPHEN or code == char.SOFT_HYPHEN
            runs_on = is_hyphen and not spaced and classes[i + 1] == char.NEWLINE
            spaced, before = False, kind
            if code < 0x80:
                data[size] = code
                size += 1
            else:
                extra = 1 + (code >= 0x800) + (code >= 0x10000)
                data[size] = (0xFF80 >> extra) | (code >> 6 * extra)
                for k in range(1, extra + 1):
                    data[size + k] = 0x80 | ((code >> 6 * (extra - k)) & 0x3F)
                size += extra + 1  # type: ignore[assignment]
        if terminated:
            data[size] = 0
            size += 1
        offsets[row + 1] = size
