"""A batch of texts of one language as flat arrays of characters and tokens."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import char
from keyx_spark.text.boundaries import mark_breaks, read_capitals
from keyx_spark.text.hashing import ZERO
from keyx_spark.text.lexicon import Lexicon
from keyx_spark.text.lines import mark_line_ends
from keyx_spark.text.markup import blank_markup
from keyx_spark.text.scanner import scan
from keyx_spark.text.unspaced import mark_unspaced_words

# Follows each text, so that kernels may look two characters ahead without checking.
_END = "\u2029\u2029"


class Documents(NamedTuple):
    chars: Array  # code points
    classes: Array  # see `char`
    char_first: Array
    tokens: Array  # of scanner.TOKEN
    first: Array  # of the tokens
    words: Array  # of lexicon.WORD
    lexicon: Lexicon


def tokenize(texts: list[str], lexicon: Lexicon) -> Documents:
    """Find and look up the tokens. Their roles and breaks are still to be marked."""
    chars = np.frombuffer(bytearray(_END.join([*texts, ""]), "utf-32-le", "replace"), np.uint32)
    char_first = ragged.first_of(np.fromiter(map(len, texts), np.int64, len(texts)) + len(_END))
    blank_markup(chars, char_first)
    classes = char.classify(chars)
    mark_unspaced_words(chars, classes, char_first, lexicon.language)
    tokens, first = scan(chars, classes, char_first, lexicon.elisions)
    lexicon.look_up(chars, classes, tokens)
    return Documents(chars, classes, char_first, tokens, first, lexicon.words, lexicon)


def mark_sentences(documents: Documents) -> None:
    """Give each token its role and the breaks before it."""
    mark_line_ends(documents.tokens, documents.first, documents.words, documents.classes)
    mark_breaks(documents.tokens, documents.first, documents.words)
    read_capitals(documents.tokens, documents.words)


def whole_keys(documents: Documents) -> Array:
    """The hash of each document read as one phrase; zero if it has no token."""
    keys = np.empty(len(documents.first) - 1, np.uint64)
    _whole_keys(documents.tokens, documents.first, documents.words, keys)
    return keys


def spell_keys(documents: Documents, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """The keys of these runs of tokens, as UTF-8 bytes and their offsets."""
    first = ragged.first_of(lengths)
    rows = documents.tokens["word"][ragged.spread(starts, first) + ragged.places(first)]
    words = documents.words
    data = np.empty(int((words["key_end"][rows] - words["key_start"][rows]).sum()), np.uint8)
    offsets = np.zeros(len(first), np.int32)
    _spell_keys(rows, first, words, documents.lexicon.key_bytes, data, offsets)
    return data, offsets


@inline
def phrase_key(tokens: Array, words: Array, start: int, end: int) -> np.uint64:
    key = ZERO
    for i in range(start, end):
        word = words[tokens[i].word]
        key = key * word.scale + word.key
    return key


@kernel
def _whole_keys(tokens: Array, first: Array, words: Array, keys: Array) -> None:
    for document in range(len(keys)):
        keys[document] = phrase_key(tokens, words, first[document], first[document + 1])


@kernel
def _spell_keys(
    rows: Array, first: Array, words: Array, key_bytes: Array, data: Array, offsets: Array
) -> None:
    size = 0
    for phrase in range(len(first) - 1):
        for row in range(first[phrase], first[phrase + 1]):
            for i in range(words[rows[row]].key_start, words[rows[row]].key_end):
                data[size] = key_bytes[i]
                size += 1
        if size > offsets[phrase] and data[size - 1] == 32:
            size -= 1
        offsets[phrase + 1] = size
