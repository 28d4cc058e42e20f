"""The distinct words of one language met so far. Each is described once, not at each occurrence."""

import numpy as np

from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.text import char, role, shape
from keyx_spark.text.hashing import BASE, ONE, ZERO, home_slot, mix, packed, table_size
from keyx_spark.text.language.traits import Trait
from keyx_spark.text.spelling import spell
from keyx_spark.text.words import WordDescriber

# A longer token is a hash, a sequence or noise, and only breaks phrases. It is word 0.
LONGEST_WORD = 100

WORD = records(
    surface="u8",  # hash of the word as written
    key="u8",  # hash of its key
    scale="u8",  # a phrase's hash times this, plus `key`, is the hash of the longer phrase
    key_start="i4",
    key_end="i4",
    ending="u4",  # the last bytes of its folded form
    shape="u2",
    role="u1",
    length="u1",
    **{trait.name.lower(): "u1" for trait in Trait},
)

_MOST_NEW_WORDS = 1 << 15  # at a time, which bounds the Python strings alive
_SPACE = np.uint64(ord(" "))
_SHAPE_OF_CLASS = np.full(char.SYMBOL + 1, shape.HAS_SYMBOL, np.uint16)
for _class, _flags in {
    char.LOWER: shape.HAS_LETTER | shape.HAS_LOWER,
    char.UPPER: shape.HAS_LETTER | shape.INNER_CAPITAL,
    char.CASELESS: shape.HAS_LETTER,
    char.DIGIT: shape.HAS_DIGIT,
    char.UNSPACED: shape.HAS_LETTER | shape.UNSPACED,
    char.UNSPACED_LAST: shape.HAS_LETTER | shape.UNSPACED,
    char.HYPHEN: shape.HYPHENATED,
    **dict.fromkeys((char.APOSTROPHE, char.MARK, char.INVISIBLE, char.SPACE, char.NEWLINE), 0),
}.items():
    _SHAPE_OF_CLASS[_class] = _flags


class Lexicon:
    """A word's row depends on what was read before it; nothing in the row does."""

    def __init__(self, describer: WordDescriber) -> None:
        self._describer = describer
        self.language = describer.profile.code
        self.elisions = packed(*describer.profile.elisions)
        self.size = 1
        self.words = np.zeros(1024, WORD)
        self.words["role"][0], self.words["shape"][0] = (
            role.STOP,
            shape.ALWAYS_STOP | shape.HAS_LETTER,
        )
        self.key_bytes = np.zeros(8192, np.uint8)
        self._key_size = 0
        self._slots = np.zeros(0, np.int32)

    def look_up(self, chars: Array, classes: Array, tokens: Array) -> None:
        """Set each token's `word`, adding the words that are new."""
        done = 0
        while done < len(tokens):
            room = min(len(tokens) - done, _MOST_NEW_WORDS)
            self._reserve(self.size + room)
            new = np.empty(room, np.int64)
            done, added = _look_up(
                chars, classes, tokens, done, self._slots, self.words, self.size, new
            )
            if added:
                self._describe(chars, classes, tokens[new[:added]])

    def _reserve(self, size: int) -> None:
        self.words = _grown(self.words, size)
        if len(self._slots) < 2 * size:
            self._slots = np.zeros(table_size(2 * size), np.int32)
            _place_words(self.words, self.size, self._slots)

    def _describe(self, chars: Array, classes: Array, tokens: Array) -> None:
        surfaces, _ = spell(chars, classes, tokens["start"], tokens["end"], terminated=True)
        described = self._describer.describe(surfaces.tobytes().decode())
        words = self.words[self.size : self.size + len(tokens)]
        words["role"], words["ending"] = described.role, described.ending
        words["length"] = described.length
        words["shape"] |= described.shape.astype(np.uint16)
        for trait in Trait:
            words[trait.name.lower()] = described.traits[:, trait]
        start, self._key_size = self._key_size, self._key_size + len(described.keys)
        self.key_bytes = _grown(self.key_bytes, self._key_size)
        self.key_bytes[start : self._key_size] = np.frombuffer(described.keys, "u1")
        _finish_words(words, self.key_bytes, start)
        self.size += len(tokens)


def _grown(array: Array, size: int) -> Array:
    if len(array) >= size:
        return array
    larger = np.zeros(size + size // 2, array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
    return larger


@inline
def _slot_of(surface: np.uint64, slots: Array, words: Array) -> int:
    slot = home_slot(surface, len(slots))
    while slots[slot] and words[slots[slot]].surface != surface:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def _place_words(words: Array, size: int, slots: Array) -> None:
    for row in range(1, size):
        slots[_slot_of(words[row].surface, slots, words)] = row


@kernel
def _look_up(
    chars: Array,
    classes: Array,
    tokens: Array,
    done: int,
    slots: Array,
    words: Array,
    size: int,
    new: Array,
) -> tuple[int, int]:
    """Look tokens up until `new` is full; return how many are done and how many words are new."""
    added = 0
    while done < len(tokens) and added < len(new):
        token = tokens[done]
        done += 1
        token.word = 0
        if token.end - token.start > LONGEST_WORD:
            continue
        surface = ONE
        for i in range(token.start, token.end):
            surface = mix(surface) + np.uint64(chars[i])
        slot = _slot_of(surface, slots, words)
        if not slots[slot]:
            slots[slot] = size + added
            new[added] = done - 1
            added += 1
            flags = 0
            for i in range(token.start, token.end):
                flags |= _SHAPE_OF_CLASS[classes[i]]
                if i == token.start and flags & shape.INNER_CAPITAL:
                    flags ^= shape.INNER_CAPITAL | shape.CAPITALISED
            if classes[token.end - 1] == char.FULL_STOP:
                flags |= shape.DOTTED
            word = words[slots[slot]]
            word.surface, word.shape = surface, flags
        token.word = slots[slot]
    return done, added


@kernel
def _finish_words(words: Array, key_bytes: Array, i: int) -> None:
    """Hash the keys that start at i. A key ends in a space, unless its script has none."""
    for row in range(len(words)):
        word = words[row]
        word.key_start, key, scale = i, ZERO, ONE
        while key_bytes[i]:
            key, scale = key * BASE + np.uint64(key_bytes[i]), scale * BASE
            i += 1
        is_blank = i == word.key_start
        if not is_blank and not word.shape & shape.UNSPACED:
            key_bytes[i] = _SPACE
            key, scale = key * BASE + _SPACE, scale * BASE
        word.key, word.scale = key, scale
        word.key_end = i + (key_bytes[i] != 0)
        i += 1
        if word.role == role.CONTENT:
            is_letter = word.length == 1 and word.shape & (shape.HAS_LOWER | shape.CAPITALISED)
            if is_blank:
                word.role = role.STOP
            elif is_letter or not word.shape & shape.HAS_LETTER:
                word.role = role.MINOR
