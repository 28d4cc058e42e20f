"""The wordings that the lexical memory knows, as hashes. Zero stands for none.

Learned from the candidates that the gate keeps, against the gate's probability:
    phrase, as_first, as_last, ending   the phrase, its outer words, its last letters
    before, after                       the tokens on either side
Learned from terms, against the word classifier's probability:
    word                                that it is in a gold phrase
Learned from the gold itself, whether or not the text has it:
    starts, ends, pair                  that a word starts or ends a phrase, or follows another
"""

import zlib

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.methods.cascade.columns import WORDINGS, matrix
from keyx_spark.text import gap, role
from keyx_spark.text.documents import Documents
from keyx_spark.text.hashing import BASE, ZERO

_KEYS = records(**dict.fromkeys(WORDINGS, "u8"))
_USUALLY_OUTER = 0.45  # the share of a gold phrase's words that start it, or end it
_PAIR = np.uint64(0xC2B2AE3D27D4EB4F)  # any large odd number; models depend on it


def wording_keys(documents: Documents, phrases: Array) -> Array:
    """uint64 (phrases, WORDINGS) for these candidates."""
    rows = np.zeros(len(phrases), _KEYS)
    _unsalted_keys(documents.tokens, documents.words, phrases, rows)
    keys = matrix(rows)
    keys *= np.array([_salt(kind, documents.lexicon.language) for kind in WORDINGS.values()])
    return keys


def as_wordings(keys: Array, kind: str, language: str) -> Array:
    """The keys of words or pairs, as wordings of that kind."""
    return keys * _salt(kind, language)


def gold_wordings(gold: Documents) -> tuple[Array, Array, Array, Array]:
    """The phrase, key, outcome and expectation of each wording of these gold phrases."""
    words = gold.words["key"][gold.tokens["word"][: gold.first[-1]]]
    language = gold.lexicon.language
    phrase, place = ragged.owners(gold.first), ragged.places(gold.first)
    is_last = place + 1 == ragged.spread(ragged.sizes(gold.first), gold.first)
    pairs = (words * _PAIR + np.roll(words, -1))[~is_last]
    keys = [
        as_wordings(words, "starts", language),
        as_wordings(words, "ends", language),
        as_wordings(pairs, "pair", language),
    ]
    return (
        np.concatenate([phrase, phrase, phrase[~is_last]]),
        np.concatenate(keys),
        np.concatenate([place == 0, is_last, np.ones(len(pairs), bool)]),
        np.repeat([_USUALLY_OUTER, 0], [2 * len(words), len(pairs)]),
    )


def _salt(kind: str, language: str) -> np.uint64:
    """An odd factor, since one word is another wording in another kind or language."""
    return np.uint64((zlib.crc32(f"{language} {kind}".encode()) | 1) * int(BASE) % 2**64)


@inline
def _key(tokens: Array, words: Array, i: int) -> np.uint64:
    return words[tokens[i].word].key


@kernel
def _unsalted_keys(tokens: Array, words: Array, phrases: Array, rows: Array) -> None:
    for i in range(len(phrases)):
        start, row = phrases[i].token, rows[i]
        end = start + phrases[i].length
        first, last = _key(tokens, words, start), _key(tokens, words, end - 1)
        single = _PAIR if end - start == 1 else ZERO  # a word on its own is another wording
        row.phrase, row.as_first, row.as_last = phrases[i].key, first + single, last + single
        row.ending = np.uint64(words[tokens[end - 1].word].ending) + single
        row.first_word = row.first_starts = first
        row.last_word = row.last_ends = last
        if end - start > 1:
            row.first_pair = first * _PAIR + _key(tokens, words, start + 1)
            row.last_pair = _key(tokens, words, end - 2) * _PAIR + last
        if not tokens[start].gap & gap.PHRASE:
            row.before = left = _key(tokens, words, start - 1)
            if tokens[start - 1].role == role.CONTENT:
                row.left_word, row.left_ends, row.left_pair = left, left, left * _PAIR + first
        if end < len(tokens) and not tokens[end].gap & gap.PHRASE:
            row.after = right = _key(tokens, words, end)
            if tokens[end].role == role.CONTENT:
                row.right_word, row.right_ends, row.right_pair = right, right, last * _PAIR + right
