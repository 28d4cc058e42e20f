"""Marks the words of scripts that are written without spaces."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.text import char
from keyx_spark.text.language.segmentation import word_ends
from keyx_spark.text.lines import FULL_LINE, WIDEST_WRAP

_NARROWEST_WRAP = 12


def mark_unspaced_words(chars: Array, classes: Array, char_first: Array, language: str) -> None:
    """Give the last character of each word the class UNSPACED_LAST."""
    unspaced = classes == char.UNSPACED
    if not unspaced.any():
        return
    for document in np.flatnonzero(ragged.reduce_lists(np.logical_or, unspaced, char_first)):
        span = slice(*char_first[document : document + 2])
        own_chars, own_classes = chars[span], classes[span]
        _hide_wraps(own_chars, own_classes)
        visible = own_classes != char.INVISIBLE
        kinds = own_classes[visible]
        last = word_ends(str(own_chars[visible].data, "utf-32-le"), language) - 1
        kinds[last[kinds[last] == char.UNSPACED]] = char.UNSPACED_LAST
        own_classes[visible] = kinds


def _hide_wraps(chars: Array, classes: Array) -> None:
    """These scripts are wrapped anywhere, also inside a word. Hide the breaks after full lines."""
    feeds = np.flatnonzero(chars == ord("\n"))
    if not len(feeds):
        return
    ends = feeds - (chars[feeds - 1] == ord("\r"))
    lengths = np.append(ends, len(chars) - 2) - np.append(0, feeds + 1)
    width = lengths[lengths <= WIDEST_WRAP].max(initial=_NARROWEST_WRAP)
    is_wrap = (lengths[:-1] >= FULL_LINE * np.maximum(width, lengths[1:])) & (lengths[:-1] <= width)
    is_wrap &= (classes[ends - 1] == char.UNSPACED) & (classes[feeds + 1] == char.UNSPACED)
    classes[ends[is_wrap]] = classes[feeds[is_wrap]] = char.INVISIBLE
