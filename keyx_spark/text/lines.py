"""Tells line breaks that only wrap running text from those that end a heading or a list item."""

from typing import Any

import numpy as np

from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.text import char, gap, role, shape

WIDEST_WRAP = 160
FULL_LINE = 0.8  # of the width
_LEAST_LIST_LINES = 3
_NUMBERING = 3  # at most these tokens, and letters in the last: "Chapter 2. Methods"
_USUALLY_A_NAME = 100  # of 255
_CASE = shape.HAS_LOWER | shape.CAPITALISED | shape.INNER_CAPITAL
_STOPPED = gap.FULL_STOP | gap.SENTENCE

_LINE = records(
    start="i4",  # its first token
    width="u2",
    has_stop_word="?",
    has_lower_case="?",  # a content word without capitals
    has_capital="?",  # after its first word
    has_sentence="?",  # one ends inside it
    is_ended="?",  # by a full stop or the like
)


def mark_line_ends(tokens: Array, first: Array, words: Array, classes: Array) -> None:
    """Add LINE_END to the gaps whose line break is no wrap. Linear in the tokens."""
    _mark(tokens, first, words, classes, np.empty(len(tokens), _LINE))


@inline
def _read_line(tokens: Array, words: Array, classes: Array, i: int, limit: int, line: Any) -> int:
    """Describe the line that starts at token i, and return where the next one starts."""
    line.start, line.width = i, 0
    line.has_stop_word = line.has_lower_case = line.has_capital = line.has_sentence = False
    while i == line.start or (i < limit and not tokens[i].gap & (gap.NEWLINE | gap.BLOCK)):
        word = words[tokens[i].word]
        line.width = max(line.width, tokens[i].column)
        line.has_stop_word |= word.role == role.STOP
        line.has_lower_case |= word.role == role.CONTENT and word.shape & _CASE == shape.HAS_LOWER
        if i > line.start:
            line.has_capital |= word.shape & shape.CAPITALISED != 0
            if tokens[i].gap & _STOPPED:
                line.has_sentence |= (
                    max(i - line.start, words[tokens[i - 1].word].length) > _NUMBERING
                )
        i += 1
    after = tokens[i - 1].end
    after += classes[after] in (char.CLOSE, char.QUOTE)
    line.is_ended = char.FULL_STOP <= classes[after] <= char.TERMINATOR
    return i


@inline
def _is_prose(line: Any) -> bool:
    return line.has_stop_word or line.has_sentence or line.is_ended


@inline
def _runs_on(tokens: Array, words: Array, i: int) -> bool:
    """Whether a stop word or comma shows that a sentence goes on in the line from token i."""
    word, previous = words[tokens[i].word], words[tokens[i - 1].word]
    is_inner_stop = word.role >= role.LINK and word.shape & _CASE == shape.HAS_LOWER
    has_stop = tokens[i].gap == gap.NEWLINE and (is_inner_stop or previous.role >= role.LINK)
    return has_stop or tokens[i].gap & gap.COMMA != 0


@inline
def _is_wrap(
    tokens: Array, words: Array, line: Any, below: Any, limit: int, width: int, is_wrapped: bool
) -> bool:
    """Whether `below` continues `line`. `is_wrapped` says that other lines clearly do so."""
    i, opening = below.start, tokens[line.start].gap
    flags, before, following = tokens[i].gap, tokens[i - 1], tokens[min(i + 1, limit - 1)]
    word, previous = words[tokens[i].word], words[before.word]
    is_capitalised = word.shape & shape.CAPITALISED != 0
    reach = before.column + word.length + 2
    is_full = before.column <= WIDEST_WRAP and reach >= FULL_LINE * max(width, below.width)

    is_label = word.length <= (1 if word.shape & shape.HAS_LETTER else 2)
    is_numbered = is_label and following.gap & (gap.FULL_STOP | gap.CLOSE) != 0
    if flags & gap.BULLET or opening & gap.HEADING:
        return False
    if is_numbered and not (is_capitalised and is_full):
        return False
    if word.shape & previous.shape & shape.UNSPACED:  # their wraps are gone: see `unspaced`
        return False
    if previous.role >= role.LINK or flags & gap.COMMA:
        return True
    if word.shape & _CASE == shape.HAS_LOWER:
        return is_full or opening == gap.NEWLINE or _is_prose(line) or _is_prose(below)
    if flags & _STOPPED:
        return is_full

    is_title_case = word.shape & _CASE == shape.HAS_LOWER | shape.CAPITALISED
    is_in_name = words[following.word].shape & shape.CAPITALISED != 0
    if is_title_case and word.role >= role.LINK:
        return is_full and is_in_name and line.has_sentence
    opens = is_title_case and 0 < word.name < _USUALLY_A_NAME and not is_in_name
    ends_in_name = previous.shape & shape.CAPITALISED != 0
    if line.has_sentence:
        return is_full or ends_in_name or not opens
    stands_apart = opening & (gap.BLOCK | gap.LINE_END) or (opening & _STOPPED and not is_wrapped)
    if not (is_full and is_capitalised and stands_apart):
        return is_full
    # What is left is as long as a wrapped line, but stands where a title would.
    if not line.has_lower_case:
        return not (word.shape | previous.shape) & shape.HAS_LOWER
    if ends_in_name:
        return is_wrapped or line.has_stop_word
    return is_wrapped and (not opens or (line.has_capital and reach >= width))  # German nouns


@kernel
def _mark(tokens: Array, first: Array, words: Array, classes: Array, lines: Array) -> None:
    for document in range(len(first) - 1):
        i, limit = first[document], first[document + 1]
        count, width, is_wrapped = 0, 0, False
        while i < limit:
            starts_lower = words[tokens[i].word].shape & _CASE == shape.HAS_LOWER
            is_wrapped |= starts_lower and tokens[i].gap == gap.NEWLINE
            if count:
                is_wrapped |= _runs_on(tokens, words, i)
                is_wrapped |= lines[count - 1].has_sentence and tokens[i].gap == gap.NEWLINE
            i = _read_line(tokens, words, classes, i, limit, lines[count])
            if lines[count].width <= WIDEST_WRAP:
                width = max(width, lines[count].width)
            count += 1
        start = 0
        while start < count:  # one paragraph
            end, prose = start, 0
            while end == start or (end < count and not tokens[lines[end].start].gap & gap.BLOCK):
                prose += _is_prose(lines[end])
                if end > start and _runs_on(tokens, words, lines[end].start):
                    prose += _LEAST_LIST_LINES
                end += 1
            is_list = end - start >= _LEAST_LIST_LINES * max(prose, 1)
            is_list &= (
                not lines[end - 1].is_ended and not tokens[lines[start].start].gap & gap.BULLET
            )
            for row in range(start + 1, end):
                line, below = lines[row - 1], lines[row]
                if is_list or not _is_wrap(tokens, words, line, below, limit, width, is_wrapped):
                    tokens[below.start].gap |= gap.LINE_END
            start = end
