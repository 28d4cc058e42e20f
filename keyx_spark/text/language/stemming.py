"""Stems that are the same for a word's singular and plural."""

import re
from collections.abc import Iterable, Mapping

import Stemmer


class WordStemmer:
    """Snowball's stemmer for a language, if there is one, and the plurals that it misses."""

    def __init__(
        self, language: str, singulars: Mapping[str, str], endings: Iterable[tuple[str, str]]
    ) -> None:
        """`singulars` replaces whole words; `endings` are (pattern, replacement) for word ends."""
        self._language = language
        self._singulars = singulars
        self._endings = [(re.compile(pattern + "\0"), new + "\0") for pattern, new in endings]

    def __call__(self, words: list[str]) -> list[str]:
        """The stem of each folded word."""
        if self._singulars:
            words = list(map(self._singulars.get, words, words))
        if self._endings:
            joined = "\0".join([*words, ""])
            for pattern, replacement in self._endings:
                joined = pattern.sub(replacement, joined)
            words = joined.split("\0")[:-1]
        try:
            # A stemmer is cheap to make and unsafe to share between threads. Its cache only slows
            # it down, since callers pass distinct words.
            snowball = Stemmer.Stemmer(self._language, 0)
        except KeyError:
            return words
        return snowball.stemWords(words)
