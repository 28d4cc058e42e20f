"""What is known about a word before any document is read: its frequency and word classes."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from keyx_spark.text.language.frequency import word_frequencies
from keyx_spark.text.language.lexicon import bundled_lexicon
from keyx_spark.text.language.word_table import Words, WordTable

_RARER_THAN_LISTED = 1


class Trait(IntEnum):
    """Columns of `word_traits`. 0 in a column means that the language has no such data."""

    # 25 times the Zipf frequency in general text; 1 for a word rarer than one in a million.
    FREQUENCY = 0
    # The share of the word's uses in each class, from 1 (none) to 255 (all).
    NOUN = 1
    NAME = 2
    ADJECTIVE = 3
    VERB = 4
    PARTICIPLE = 5
    ADVERB = 6


def word_traits(words: list[str], language: str) -> np.ndarray:
    """uint8 (len(words), len(Trait)) for folded single words."""
    traits = np.zeros((len(words), len(Trait)), np.uint8)
    packed = Words.of(words)
    table, frequencies = _frequency_table(language)
    traits[:, Trait.FREQUENCY] = frequencies.take(table.rows(packed))
    if lexicon := bundled_lexicon(language):
        traits[:, Trait.NOUN :] = lexicon.look_up(packed)
    return traits


@lru_cache(maxsize=64)  # under 1 MB each
def _frequency_table(language: str) -> tuple[WordTable, np.ndarray]:
    """The listed words and their frequencies. One more, the last, serves the missing words."""
    listed = word_frequencies(language)
    frequencies = bytes([*listed.values(), _RARER_THAN_LISTED if listed else 0])
    return WordTable(listed), np.frombuffer(frequencies, np.uint8)
