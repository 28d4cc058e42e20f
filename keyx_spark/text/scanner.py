"""Finds the tokens of a batch, and notes the punctuation between them."""

import numpy as np

from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.text import char, gap
from keyx_spark.text.hashing import pack_letters, packed, search

TOKEN = records(
    start="i4",  # code points, from the start of the batch
    end="i4",
    word="i4",  # row of the lexicon
    term="i4",  # row of the terms, or -1
    gap="u2",
    column="u2",  # visible characters from the start of the line to the end of the token
    role="u1",
    plain_case="u1",  # a capital here says something: not a sentence's start, nor a headline
    protected="u1",  # the words of the protected term that it is, or 0
)

_UNDERSCORE, _AMPERSAND, _SLASH, _PLUS, _HASH, _DOUBLE_QUOTE, _CR, _LF, _S = b'_&/+#"\r\ns'
_NET = packed("net")[0]
_CONJUNCTIONS = packed("and", "or", "to", "und", "oder", "ou")
_LONGEST_ELISION = 8

_GAP_OF_CLASS = np.full(char.SYMBOL + 1, gap.SYMBOL, np.uint16)
for _class, _flags in {
    char.MARK: 0,
    char.INVISIBLE: 0,
    char.SPACE: 0,
    char.PARAGRAPH: gap.NEW_BLOCK,
    char.FULL_STOP: gap.FULL_STOP,
    char.TERMINATOR: gap.NEW_SENTENCE,
    char.APOSTROPHE: gap.QUOTE,
    char.QUOTE: gap.QUOTE,
    char.COMMA: gap.COMMA,
    char.OPEN: gap.OPEN,
    char.CLOSE: gap.CLOSE,
}.items():
    _GAP_OF_CLASS[_class] = _flags


def scan(chars: Array, classes: Array, char_first: Array, elisions: Array) -> tuple[Array, Array]:
    """The tokens of all documents, and their offsets. Each document ends in two paragraph marks."""
    tokens = np.empty(len(chars), TOKEN)
    first = np.zeros(len(char_first), np.int64)
    _scan(chars, classes, char_first, elisions, tokens, first)
    return tokens[: first[-1]], first


@inline
def _is_possessive(chars: Array, classes: Array, i: int) -> bool:
    return classes[i] == char.APOSTROPHE and chars[i + 1] | 32 == _S and classes[i + 2] > char.MARK


@inline
def _joins(chars: Array, classes: Array, part_start: int, i: int, after: int) -> bool:
    """Whether the sign at i joins the letters or digits before it to those at `after`."""
    code, sign, left, right = chars[i], classes[i], classes[i - 1], classes[after]
    if sign == char.FULL_STOP:  # "Node.js" and "3.5", but not "the end.The next"
        starts_sentence = right == char.UPPER and classes[after + 1] == char.LOWER
        return right != char.CASELESS and (i - part_start == 1 or not starts_sentence)
    if sign == char.COMMA:
        return code < 128 and left == char.DIGIT and right == char.DIGIT
    if code == _SLASH:  # "TCP/IP" and "km/h", but not "speed/accuracy"
        end = after
        while end < after + 5 and classes[end] <= char.DIGIT:
            end += 1
        return i - part_start <= 4 and end - after <= 4
    if code == _DOUBLE_QUOTE:  # Hebrew acronyms
        return left == char.CASELESS and right == char.CASELESS
    return sign == char.APOSTROPHE or code in (_UNDERSCORE, _AMPERSAND)


@inline
def _starts_conjunction(chars: Array, classes: Array, start: int) -> bool:
    end = start
    while end < start + 4 and classes[end] == char.LOWER:
        end += 1
    is_word = char.SPACE <= classes[end] <= char.NEWLINE
    return is_word and search(_CONJUNCTIONS, pack_letters(chars, start, end)) >= 0


@inline
def _word_end(chars: Array, classes: Array, start: int, elisions: Array) -> int:
    """The end of the word that starts here."""
    i, part_start = start + 1, start
    while True:
        while classes[i] <= char.INVISIBLE:
            i += 1
        sign, after = classes[i], i + 1
        if sign == char.NEWLINE and chars[i - 1] == char.SOFT_HYPHEN:
            sign, after = char.HYPHEN, i
        if sign <= char.PARAGRAPH:
            return i
        while classes[after] == char.INVISIBLE:
            after += 1
        if sign == char.HYPHEN and classes[after] == char.NEWLINE:  # wrapped at its hyphen
            after += 1 + (chars[after] == _CR and chars[after + 1] == _LF)
            while classes[after] == char.SPACE:
                after += 1
            if _starts_conjunction(chars, classes, after):  # "pre- and post-processing"
                return i
        if sign == char.APOSTROPHE:
            if (
                i - start <= _LONGEST_ELISION
                and search(elisions, pack_letters(chars, start, i)) >= 0
            ):
                return after
            if _is_possessive(chars, classes, i):
                return i
        lettered = classes[i - 1] <= char.UPPER
        if lettered and chars[i] == _PLUS and chars[after] == _PLUS:
            i = after + 1
        elif lettered and chars[i] == _HASH and i - start == 1:
            i = after
        elif classes[after] <= char.DIGIT and (
            sign == char.HYPHEN or _joins(chars, classes, part_start, i, after)
        ):
            i = part_start = after
        else:
            is_initial = lettered and i - part_start == 1 and part_start > start
            dotted = is_initial and sign == char.FULL_STOP and classes[i - 2] == char.FULL_STOP
            if not (dotted and classes[i + 1] == char.HYPHEN and classes[i + 2] <= char.DIGIT):
                return i + dotted
            i = part_start = i + 2  # "U.S.-based"


@inline
def _unspaced_word_end(classes: Array, i: int) -> int:
    while classes[i] != char.UNSPACED_LAST and char.MARK <= classes[i + 1] <= char.UNSPACED_LAST:
        i += 1
    while char.MARK <= classes[i + 1] <= char.INVISIBLE:
        i += 1
    return i + 1


@inline
def _starts_dot_net(chars: Array, classes: Array, i: int) -> bool:
    return (
        classes[i + 1] <= char.UPPER
        and classes[i + 2] <= char.UPPER
        and pack_letters(chars, i + 1, i + 4) == _NET
        and classes[i + 4] > char.CASELESS
    )


@kernel
def _scan(
    chars: Array, classes: Array, char_first: Array, elisions: Array, tokens: Array, first: Array
) -> None:
    count = 0
    for document in range(len(char_first) - 1):
        i = line_start = char_first[document]
        flags, line_is_blank, last_end = gap.NEW_BLOCK, True, -1
        while i < char_first[document + 1] - 2:
            kind, end = classes[i], i + 1
            if kind <= char.DIGIT or (
                kind == char.FULL_STOP and i != last_end and _starts_dot_net(chars, classes, i)
            ):
                end = _word_end(chars, classes, i, elisions)
            elif char.UNSPACED <= kind <= char.UNSPACED_LAST:
                end = _unspaced_word_end(classes, i)
            elif i == last_end and _is_possessive(chars, classes, i):
                end = i + 2
            else:
                if kind == char.NEWLINE:
                    if chars[i] != _CR or chars[end] != _LF:
                        flags |= gap.NEW_BLOCK if line_is_blank else gap.NEWLINE
                        line_start, line_is_blank = end, True
                else:
                    flags |= _GAP_OF_CLASS[kind]
                    if line_is_blank and kind in (char.BULLET, char.HYPHEN):
                        is_heading = chars[i] == _HASH and classes[end] != char.DIGIT
                        flags |= gap.BULLET | gap.HEADING if is_heading else gap.BULLET
                    line_is_blank &= kind <= char.SPACE
                    line_start += kind == char.INVISIBLE
                i = end
                continue
            for j in range(i, end):
                line_start += char.MARK <= classes[j] <= char.INVISIBLE
                if classes[j] == char.NEWLINE:
                    line_start = j + 1
            last_end = end
            while classes[end - 1] == char.INVISIBLE and chars[end - 1] != char.FILLER:
                end -= 1
            token = tokens[count]
            token.start, token.end, token.gap, token.protected = i, end, flags, False
            token.column = min(last_end - line_start, 0xFFFF)
            count += 1
            i, flags, line_is_blank = last_end, 0, False
        first[document + 1] = count
