"""Which texts are plainly English, decided for many at once: each word votes for or against."""

from functools import cache

import numpy as np

from keyx_spark import ragged
from keyx_spark.ragged import Array
from keyx_spark.text.language.frequency import word_frequencies

_ENGLISH = """
the and with that this from which are were have has been not it its be they their you your our can
when what how should would about after into than these between using said of
"""
_FOREIGN = """
le la les de des du un une et est je il nous vous pas ne que qui pour dans sur avec au mon
der die das den dem ein eine und ist ich sie wir nicht mit von zu auf im bitte wird
el los las del una es por para con en se mi muy da dos um uma com em na ao meu
lo gli di della che sono het een van niet ik dat op voor nie jest och att yang dan
"""
FOREIGN_MARKERS = frozenset(_FOREIGN.split())

_MARKER_VOTE, _LISTED_VOTE, _UNLISTED_VOTE, _FOREIGN_VOTE = 5, 1, -2, -16
_TABLE_BITS = 21  # one unlisted word in 70 shares its slot with a listed one

_SPACE, _FOREIGN_LETTER = b" #"
# The first bytes of characters beyond ASCII in UTF-8, but for punctuation and emoji.
_LEAD_BYTES = set(range(0xC2, 0xF0)) - {0xE2}
_LETTER_OF_BYTE = bytes(
    b | 32 if bytes([b]).isalpha() else _FOREIGN_LETTER if b in _LEAD_BYTES else _SPACE
    for b in range(256)
)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD_NUMBERS = np.array([0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93], np.uint64)


def are_plainly_english(texts: list[str]) -> list[bool]:
    """False leaves the question open. Time and memory grow with the texts, so pass samples."""
    encoded = [text.encode(errors="replace") for text in texts]
    letters = _letters(encoded)
    starts, ends = _words(letters)
    votes = _votes().take(_slots(letters, starts, ends))
    # Its later bytes became spaces, so a foreign letter ends its word.
    votes[letters.take(ends - 1) == _FOREIGN_LETTER] = _FOREIGN_VOTE
    text_starts = ragged.first_of(np.fromiter(map(len, encoded), np.int64, len(texts)) + 1)
    return (ragged.sizes(ragged.first_of(votes)[starts.searchsorted(text_starts)]) > 0).tolist()


def _letters(texts: list[bytes]) -> Array:
    """The texts in lower case, each after a space, with room to read past the last word."""
    return np.frombuffer(b" ".join([b"", *texts, bytes(8)]).translate(_LETTER_OF_BYTE), "u1")


def _words(letters: Array) -> tuple[Array, Array]:
    """Where each word starts and ends."""
    is_space = letters == _SPACE
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    return edges[::2] + 1, edges[1::2] + 1


def _slots(letters: Array, starts: Array, ends: Array) -> Array:
    """Each word's place in the table of votes: a hash of its first and its last eight letters."""
    eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))
    lengths = np.minimum(ends - starts, 8)
    mask = _FIRST_BYTES.take(lengths)
    hashes = (eights[starts] & mask) * _ODD_NUMBERS[0]
    hashes += (eights[ends - lengths] & mask) * _ODD_NUMBERS[1]
    return (hashes >> np.uint64(64 - _TABLE_BITS)).view(np.int64)


@cache
def _votes() -> Array:
    votes = np.full(1 << _TABLE_BITS, _UNLISTED_VOTE, np.int8)
    for words, vote in (
        (" ".join(filter(str.isascii, word_frequencies("en"))), _LISTED_VOTE),
        # Single letters are mostly variables and initials, yet are words in many languages.
        (" ".join("abcdefghijklmnopqrstuvwxyz"), 0),
        (_ENGLISH, _MARKER_VOTE),
        (_FOREIGN, _FOREIGN_VOTE),
    ):
        letters = _letters([words.encode()])
        votes[_slots(letters, *_words(letters))] = vote
    return votes
