"""Decides where phrases, sentences and blocks end, and what role each token plays there."""

from typing import Any

from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import gap, role, shape

# Lines are taken to be wrapped only if the longest has a width in this range.
_NARROWEST_WRAP, _WIDEST_WRAP = 24, 160
_SHORT_LINE_TOKENS = 3
_USUALLY_A_NAME = 100  # of 255


@inline
def _wrap_width(tokens: Array, start: int, end: int) -> int:
    """The width at which the document's lines are wrapped: the longest that could be."""
    width = 0
    for i in range(start, end):
        ends_line = i + 1 == end or tokens[i + 1].column <= tokens[i].column
        if ends_line and tokens[i].column <= _WIDEST_WRAP:
            width = max(width, tokens[i].column)
    return width if width >= _NARROWEST_WRAP else 0


@inline
def _line_tokens(tokens: Array, i: int, limit: int) -> int:
    """The tokens of the line that starts at i, counted only as far as tells a short one."""
    count = 1
    while i + count < limit and count <= _SHORT_LINE_TOKENS:
        if tokens[i + count].gap & (gap.NEWLINE | gap.BLOCK):
            return count + _SHORT_LINE_TOKENS * (tokens[i + count].gap & gap.FULL_STOP)
        count += 1
    return count


@inline
def _is_wrap(tokens: Array, words: Array, i: int, line_start: int, limit: int, width: int) -> bool:
    """Whether the line break before token i only wraps running text."""
    token, before = tokens[i], tokens[i - 1]
    word, previous = words[token.word], words[before.word]
    following = tokens[min(i + 1, limit - 1)]
    numbered = word.role == role.MINOR and following.gap & (gap.FULL_STOP | gap.CLOSE)
    is_full = width > 0 and 0.8 * width <= before.column + word.length and before.column <= width
    if token.gap & gap.BULLET or tokens[line_start].gap & gap.BULLET and not is_full:
        return False
    if numbered and not is_full:
        return False
    if previous.role >= role.LINK or token.gap & gap.COMMA:
        return True
    if word.shape & shape.HAS_LOWER and not word.shape & shape.CAPITALISED:
        if is_full or (tokens[line_start].gap & gap.BLOCK and line_start + 1 == i and not width):
            return is_full
        short = i - line_start <= _SHORT_LINE_TOKENS
        return not (short and _line_tokens(tokens, i, limit) <= _SHORT_LINE_TOKENS)
    # A title as long as a full line still ends before a common word that opens a sentence.
    is_common = word.role >= role.LINK or 0 < word.name < _USUALLY_A_NAME
    opens = word.shape & shape.CAPITALISED and word.shape & shape.HAS_LOWER and is_common
    return is_full and not (opens and not words[following.word].shape & shape.CAPITALISED)


@inline
def _after_full_stop(before: Any, previous: Any, word: Any, may_be_initial: bool) -> int:
    """The break that a full stop makes between the token `before` and a word."""
    is_name = word.shape & shape.CAPITALISED and word.role < role.LINK
    opens_sentence = word.shape & shape.CAPITALISED and word.shape & shape.HAS_LOWER and not is_name
    if previous.shape & shape.ABBREVIATION and not opens_sentence:
        is_title = (
            is_name and previous.shape & shape.CAPITALISED and not previous.shape & shape.DOTTED
        )
        before.role = role.MINOR if is_title else role.STOP
        return 0 if is_title else gap.PHRASE
    if previous.shape & shape.DOTTED:
        return gap.NEW_SENTENCE if opens_sentence else 0
    if may_be_initial and is_name and previous.length == 1 and previous.shape & shape.CAPITALISED:
        before.role = role.MINOR
        return 0
    return gap.NEW_SENTENCE


@kernel
def mark_breaks(tokens: Array, first: Array, words: Array) -> None:
    """Add PHRASE, SENTENCE and BLOCK to each token's gap, and give it its word's role."""
    for document in range(len(first) - 1):
        start, limit = first[document], first[document + 1]
        width, line_start = _wrap_width(tokens, start, limit), start
        for i in range(start, limit):
            token = tokens[i]
            word = words[token.word]
            token.role, flags = word.role, token.gap
            if i == start:
                token.gap = gap.NEW_BLOCK  # it is also the end of the document before
            elif not flags & gap.BLOCK:
                before = tokens[i - 1]
                previous = words[before.word]
                if flags & gap.PUNCTUATION:
                    flags |= gap.PHRASE
                if flags & gap.FULL_STOP and previous.shape & shape.DOTTED:
                    flags |= gap.NEW_SENTENCE
                elif flags & gap.FULL_STOP or previous.shape & shape.DOTTED:
                    earlier = tokens[max(i - 2, start)]
                    follows_name = words[earlier.word].shape & shape.CAPITALISED != 0
                    may_be_initial = follows_name or earlier.role != role.CONTENT
                    flags |= _after_full_stop(before, previous, word, may_be_initial)
                if flags & gap.NEWLINE and not _is_wrap(tokens, words, i, line_start, limit, width):
                    ended = flags & gap.SENTENCE and flags & gap.FULL_STOP
                    flags |= gap.NEW_SENTENCE if ended else gap.NEW_BLOCK
                token.gap = flags
            if flags & (gap.NEWLINE | gap.BLOCK):
                line_start = i


@kernel
def read_capitals(tokens: Array, words: Array) -> None:
    """Tell, sentence by sentence, capitals that mean something from those of a headline.

    Outside a sentence in capitals, "WHO" and "IT" are content, and the "A" of "vitamin A" is minor.
    """
    start = 0
    while start < len(tokens):
        end, shouted, capitalised, lower = start, 0, 0, 0
        while end < len(tokens) and (end == start or not tokens[end].gap & gap.SENTENCE):
            word = words[tokens[end].word]
            if not word.shape & shape.HAS_LOWER:
                shouted += word.shape & shape.INNER_CAPITAL != 0
            elif word.shape & shape.CAPITALISED:
                capitalised += 1
            elif word.role == role.CONTENT:
                lower += 1
            end += 1
        is_shouted = shouted >= 2 and shouted > 4 * (lower + capitalised)
        is_headline = is_shouted or (capitalised >= 2 and capitalised > 5 * lower)
        for i in range(start, end):
            token = tokens[i]
            word = words[token.word]
            token.plain_case = i > start and not is_headline
            written = word.shape & (shape.CAPITALISED | shape.HAS_LOWER | shape.ALWAYS_STOP)
            if word.role >= role.LINK and written == shape.CAPITALISED and not is_shouted:
                if word.length == 1:
                    if token.plain_case and not token.gap & gap.PHRASE:
                        token.role = role.MINOR
                elif word.length <= 3 or word.shape & shape.DOTTED and token.role != role.STOP:
                    token.role = role.CONTENT
        start = end
