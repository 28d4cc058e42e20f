"""Decides where phrases, sentences and blocks end, and what role each token plays there."""

from typing import Any

from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import gap, role, shape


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
                if flags & gap.LINE_END:
                    ended = flags & gap.SENTENCE and flags & gap.FULL_STOP
                    flags |= gap.NEW_SENTENCE if ended else gap.NEW_BLOCK
                token.gap = flags


@kernel
def read_capitals(tokens: Array, words: Array) -> None:
    """Tell, sentence by sentence, capitals that mean something from those of a headline.

    Outside a sentence in capitals, "WHO" and "IT" are content, and the "A" of "vitamin A" is minor.
    """
    start = 0
    while start < len(tokens):
        end, shouted, quiet, capitalised, lower = start, 0, 0, 0, 0
        while end < len(tokens) and (end == start or not tokens[end].gap & gap.SENTENCE):
            word = words[tokens[end].word]
            quiet += word.shape & shape.HAS_LOWER != 0
            if not word.shape & shape.HAS_LOWER:
                shouted += word.shape & shape.INNER_CAPITAL != 0
            elif word.shape & shape.CAPITALISED:
                capitalised += 1
            elif word.role == role.CONTENT:
                lower += 1
            end += 1
        is_shouted = shouted >= 2 and shouted > 4 * quiet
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
                elif word.length <= 3 or (word.shape & shape.DOTTED and token.role != role.STOP):
                    token.role = role.CONTENT
        start = end
