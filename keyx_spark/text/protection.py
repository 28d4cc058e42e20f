"""Makes one token of each protected term."""

from typing import Any, NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import char, gap, role, shape
from keyx_spark.text.documents import Documents, whole_keys
from keyx_spark.text.hashing import BASE, ONE, ZERO, search
from keyx_spark.text.lexicon import LONGEST_WORD

_SIGNS = gap.PUNCTUATION | gap.SENTENCE
_CASE = shape.CAPITALISED | shape.HAS_LOWER


class Protection(NamedTuple):
    """Terms by the hash of their words and of where punctuation stands between them."""

    patterns: Array  # sorted
    longest: int  # in characters

    def merged(self, other: "Protection") -> "Protection":
        patterns = np.sort(np.concatenate([self.patterns, other.patterns]))
        return Protection(patterns, max(self.longest, other.longest))


UNPROTECTED = Protection(np.zeros(0, np.uint64), 0)


def protect(entries: Documents, wanted: Array | bool) -> Protection:
    """Protect the wanted entries, and all with punctuation inside, which no phrase can span."""
    patterns = np.empty(len(entries.first) - 1, np.uint64)
    _patterns(entries.tokens, entries.first, entries.words, patterns)
    is_punctuated = (patterns != whole_keys(entries)) & (ragged.sizes(entries.first) > 1)
    kept = is_punctuated | wanted
    longest = int(ragged.sizes(entries.char_first)[kept].max(initial=0))
    return Protection(np.sort(patterns[kept]), min(2 * longest, LONGEST_WORD))


def join_protected(documents: Documents, protection: Protection) -> Documents:
    """Where terms overlap, the first wins, and then the longest."""
    if not len(protection.patterns):
        return documents
    first = documents.first.copy()
    _join(documents.tokens, first, documents.words, documents.classes, *protection)
    tokens = documents.tokens[: first[-1]]
    documents.lexicon.look_up(documents.chars, documents.classes, tokens)
    return documents._replace(tokens=tokens, first=first, words=documents.lexicon.words)


@inline
def _extended(pattern: np.uint64, tokens: Array, words: Array, start: int, i: int) -> np.uint64:
    """The pattern of the tokens from `start` up to i, from the pattern up to the one before."""
    if i > start:
        before = words[tokens[i - 1].word]
        is_shortened = before.shape & shape.ABBREVIATION or before.length == 1
        if tokens[i].gap & _SIGNS or (tokens[i].gap & gap.FULL_STOP and not is_shortened):
            pattern = pattern * BASE + ONE
    word = words[tokens[i].word]
    return pattern * word.scale + word.key


@inline
def _is_stop_word_in_capitals(word: Any) -> bool:
    """Such an entry, as "IT", must not match the stop word. Its pattern is one higher."""
    return word.role >= role.LINK and word.shape & _CASE == shape.CAPITALISED


@kernel
def _patterns(tokens: Array, first: Array, words: Array, patterns: Array) -> None:
    for entry in range(len(patterns)):
        start, end, pattern = first[entry], first[entry + 1], ZERO
        for i in range(start, end):
            pattern = _extended(pattern, tokens, words, start, i)
        if end - start == 1 and _is_stop_word_in_capitals(words[tokens[start].word]):
            pattern += ONE
        patterns[entry] = pattern


@kernel
def _join(
    tokens: Array, first: Array, words: Array, classes: Array, patterns: Array, longest: int
) -> None:
    """Merge tokens in place, and rewrite `first` to match. Costs tokens × the longest term."""
    count = i = 0
    for document in range(len(first) - 1):
        limit = first[document + 1]
        while i < limit:
            last, size, end = i, 0, tokens[i].end
            pattern, j, inner, words_seen = ZERO, i, 0, 0
            while j < limit and tokens[j].end - tokens[i].start < longest:
                word = words[tokens[j].word]
                if j > i:
                    inner |= tokens[j].gap
                if inner & (gap.BLOCK | gap.BULLET) or not (word.key or j > i):
                    break
                pattern = _extended(pattern, tokens, words, i, j)
                words_seen += not word.shape & shape.CLITIC
                is_term = word.key != ZERO and search(patterns, pattern) >= 0
                if j == i and _is_stop_word_in_capitals(word):
                    is_term |= search(patterns, pattern + ONE) >= 0
                if is_term:
                    last, size, end = j, max(words_seen, 1), tokens[j].end
                    end += inner & gap.OPEN != 0 and classes[end] == char.CLOSE
                j += 1
            token = tokens[count]
            token.start, token.gap = tokens[i].start, tokens[i].gap
            token.end, token.column, token.protected = end, tokens[last].column, size
            count += 1
            i = last + 1
        first[document + 1] = count
