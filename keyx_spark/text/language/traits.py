"""What is known about a word before any document is read: its frequency and word classes."""

from enum import IntEnum
from functools import cache
from itertools import repeat

import numpy as np

from keyx_spark.text.language.folding import fold
from keyx_spark.text.language.frequency import frequency_bands


class Trait(IntEnum):
    """Columns of `word_traits`."""

    FREQUENCY = 0
    NOUN = 1
    NAME = 2
    ADJECTIVE = 3
    VERB = 4
    PARTICIPLE = 5
    ADVERB = 6


def word_traits(words: list[str], language: str) -> np.ndarray:
    """uint8 (len(words), len(Trait)) for folded single words."""
    traits = np.zeros((len(words), len(Trait)), np.uint8)
    if known := _frequencies(language):
        traits[:, Trait.FREQUENCY] = np.fromiter(map(known.get, words, repeat(1)), np.uint8)
    return traits


@cache
def _frequencies(language: str) -> dict[str, int]:
    known: dict[str, int] = {}
    for zipf, words in reversed(frequency_bands(language)):
        known.update(dict.fromkeys(fold("\0".join(words), language).split("\0"), round(zipf * 25)))
    return known
