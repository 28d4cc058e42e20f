"""What is known about a word before any document is read: its frequency and word classes."""

from enum import IntEnum
from itertools import repeat

import numpy as np

from keyx_spark.text.language.frequency import word_frequencies
from keyx_spark.text.language.lexicon import bundled_lexicon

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
    if frequencies := word_frequencies(language):
        listed = map(frequencies.get, words, repeat(_RARER_THAN_LISTED))
        traits[:, Trait.FREQUENCY] = np.fromiter(listed, np.uint8, len(words))
    if lexicon := bundled_lexicon(language):
        traits[:, Trait.NOUN :] = lexicon.look_up(words)
    return traits
