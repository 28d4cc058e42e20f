"""The word-class lexicons in lexicons/: their format and look-up.

scripts/build-lexicon makes them, and lexicons/README.md gives their sources.
"""

import gzip
from functools import cache
from importlib.resources import files

import msgpack
import numpy as np

from keyx_spark.text.language.word_table import Words, WordTable

WORD_CLASSES = ("noun", "name", "adjective", "verb", "participle", "adverb")
# Longest first. The empty suffix ends every word, so every look-up finds a row.
SUFFIX_LENGTHS = (5, 4, 3, 2, 0)


class Lexicon:
    """How often words belong to each class; an unknown word is judged by its longest suffix."""

    def __init__(self, words: list[str], suffixes: list[str], shares: np.ndarray) -> None:
        """`shares` is uint8 (words + suffixes, WORD_CLASSES): 1 is never and 255 always."""
        self._words = WordTable(words)
        self._suffixes = WordTable(suffixes, first_row=len(words))
        self._shares = shares

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lexicon":
        words, suffixes, shares = msgpack.unpackb(gzip.decompress(data))
        table = np.frombuffer(shares, np.uint8).reshape(-1, len(WORD_CLASSES))
        return cls(words.split("\n"), suffixes.split("\n"), table)

    def look_up(self, words: Words) -> np.ndarray:
        """uint8 (words, WORD_CLASSES) for folded words."""
        rows = self._words.rows(words)
        for length in SUFFIX_LENGTHS:
            self._suffixes.fill_in(rows, words, length)
        return self._shares.take(rows, axis=0)


def lexicon_bytes(words: list[str], suffixes: list[str], shares: np.ndarray) -> bytes:
    """The file that `Lexicon.from_bytes` reads."""
    parts = ["\n".join(words), "\n".join(suffixes), shares.tobytes()]
    return gzip.compress(msgpack.packb(parts), mtime=0)


def bundled_lexicon(language: str) -> Lexicon | None:
    """The language's lexicon, read once, or None if it has none."""
    return _read(language) if language in _languages() else None


@cache
def _languages() -> frozenset[str]:
    names = (path.name for path in files(__package__).joinpath("lexicons").iterdir())
    return frozenset(name.partition(".")[0] for name in names if name.endswith(".msgpack.gz"))


@cache
def _read(language: str) -> Lexicon:
    path = files(__package__) / "lexicons" / f"{language}.msgpack.gz"
    return Lexicon.from_bytes(path.read_bytes())
