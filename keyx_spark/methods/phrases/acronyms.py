"""Counts an acronym under the expansion that the same document gives it."""

from typing import Any

import numpy as np

from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.methods.phrases.occurrences import STANDS_FOR, Occurrences
from keyx_spark.text import char, gap, role, shape
from keyx_spark.text.hashing import ZERO, search
from keyx_spark.text.reader import Batch

_LONGEST_ACRONYM = 10


def merge_acronyms(batch: Batch, occurrences: Occurrences) -> None:
    """Rekey acronyms defined as "long form (LF)" or "LF (long form)"."""
    documents = batch.documents
    expansion = np.zeros(len(batch.terms.rows), np.uint64)
    _merge(
        documents.chars,
        documents.classes,
        documents.tokens,
        documents.words,
        batch.controls.filter.synonyms,
        occurrences.rows,
        expansion,
    )


@inline
def _abbreviates(chars: Array, classes: Array, short: Any, start: int, end: int) -> bool:
    """Whether the token's capitals occur in order in `chars[start:end]`, the first at its start."""
    at = start
    for i in range(short.start, short.end):
        if classes[i] == char.UPPER:
            while at < end and i > short.start and chars[at] | 32 != chars[i] | 32:
                at += 1
            if at == end or chars[at] | 32 != chars[i] | 32:
                return False
            at += 1
    return True


@kernel
def _merge(
    chars: Array,
    classes: Array,
    tokens: Array,
    words: Array,
    synonyms: Array,
    occurrences: Array,
    expansion: Array,
) -> None:
    defined = False
    for i in range(len(occurrences)):
        start = occurrences[i].token
        end = start + occurrences[i].length
        if end < len(tokens) and tokens[end].gap & (gap.OPEN | gap.SENTENCE) == gap.OPEN:
            short = end
            is_bracketed = end + 1 == len(tokens) or tokens[end + 1].gap & (
                gap.PUNCTUATION | gap.BLOCK
            )
        elif tokens[start].gap & (gap.OPEN | gap.SENTENCE) == gap.OPEN:
            short = start - 1
            is_bracketed = end == len(tokens) or tokens[end].gap & (gap.CLOSE | gap.BLOCK)
        else:
            continue
        token, word = tokens[short], words[tokens[short].word]
        if not is_bracketed or token.role != role.CONTENT or not word.shape & shape.INNER_CAPITAL:
            continue
        is_long = tokens[end - 1].end - tokens[start].start > 2 * word.length
        fits = is_long and word.length <= _LONGEST_ACRONYM and end - start <= word.length + 2
        # A shorter run comes later, and replaces a longer one if it has a word for each letter.
        fits &= not expansion[token.term] or end - start >= word.length
        fits &= search(synonyms, word.key) < 0  # the user's synonyms come first
        if fits and _abbreviates(chars, classes, token, tokens[start].start, tokens[end - 1].end):
            expansion[token.term], defined = occurrences[i].key, True
    for i in range(len(occurrences) * defined):
        occurrence = occurrences[i]
        token = tokens[occurrence.token]
        # The word "it" or "aid" shares a term with "IT" or "AID", but not its meaning.
        is_acronym = token.term >= 0 and words[token.word].shape & shape.INNER_CAPITAL
        if occurrence.length == 1 and is_acronym and expansion[token.term] != ZERO:
            occurrence.key = expansion[token.term]
            occurrence.flags |= STANDS_FOR
