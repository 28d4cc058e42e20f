"""The word-class lexicons in lexicons/: their format and look-up.

scripts/build-lexicon makes them, and lexicons/README.md gives their sources.
"""

import gzip
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import repeat
from operator import itemgetter

import msgpack
import numpy as np

WORD_CLASSES = ("noun", "name", "adjective", "verb", "participle", "adverb")
# Longest first. The empty suffix ends every word, so every look-up finds a row.
SUFFIX_LENGTHS = (5, 4, 3, 2, 0)


@dataclass(frozen=True)
class Lexicon:
    """How often words belong to each class; an unknown word is judged by its longest suffix."""

    word_rows: dict[str, int]
    suffix_rows: dict[str, int]
    shares: np.ndarray  # uint8 (words + suffixes, WORD_CLASSES): 1 is never and 255 always

    @classmethod
    def of(cls, words: list[str], suffixes: list[str], shares: np.ndarray) -> "Lexicon":
        """`shares` has the words' rows, then the suffixes'."""
        return cls(
            dict(zip(words, range(len(words)), strict=True)),
            dict(zip(suffixes, range(len(words), len(shares)), strict=True)),
            shares,
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lexicon":
        words, suffixes, shares = msgpack.unpackb(gzip.decompress(data))
        table = np.frombuffer(shares, np.uint8).reshape(-1, len(WORD_CLASSES))
        return cls.of(words.split("\n"), suffixes.split("\n"), table)

    def to_bytes(self) -> bytes:
        parts = ["\n".join(self.word_rows), "\n".join(self.suffix_rows), self.shares.tobytes()]
        return gzip.compress(msgpack.packb(parts), mtime=0)

    def look_up(self, words: list[str]) -> np.ndarray:
        """uint8 (len(words), WORD_CLASSES) for folded words."""
        rows = np.fromiter(map(self.word_rows.get, words, repeat(-1)), np.int32, len(words))
        for length in SUFFIX_LENGTHS:
            unknown = np.flatnonzero(rows < 0)
            suffixes = map(suffix_getter(length), map(words.__getitem__, unknown.tolist()))
            rows[unknown] = np.fromiter(map(self.suffix_rows.get, suffixes, repeat(-1)), np.int32)
        return self.shares.take(rows, axis=0)


def suffix_getter(length: int) -> itemgetter:
    """A function that gives a word's last `length` letters."""
    return itemgetter(slice(-length, None) if length else slice(0))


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
