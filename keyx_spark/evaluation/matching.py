"""When two wordings are the same phrase.

This is kept apart from the extractor's own word splitting, so that a change to a method can never
change the yardstick, and other tools' predictions are treated like ours.
"""

import functools
import unicodedata
from collections.abc import Callable

import regex
import Stemmer

Stems = tuple[str, ...]

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# Where words are not spaced, a character is the unit, so that any segmentation matches.
_UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "km", "my"})
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_CHARACTER_OR_WORD = regex.compile(
    rf"[{_UNSPACED}]\p{{M}}*|[\p{{L}}\p{{M}}\p{{N}}--{_UNSPACED}]+", regex.V1
)


@functools.cache
def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    try:
        # The literature scores English with Porter's original algorithm.
        return Stemmer.Stemmer("porter" if language == "en" else language).stemWords
    except (KeyError, UnicodeError):
        return list


def stems(text: str, language: str) -> Stems:
    """The lower-cased words of a text, stemmed where Snowball knows the ISO 639-1 language."""
    pattern = _CHARACTER_OR_WORD if language in _UNSPACED_LANGUAGES else _WORD
    return tuple(_stemmer(language)(pattern.findall(unicodedata.normalize("NFKC", text).lower())))


def words_of(phrases: set[Stems]) -> set[Stems]:
    """Each distinct word of the phrases, as a phrase of its own."""
    return {(word,) for phrase in phrases for word in phrase}


def occurring(phrases: set[Stems], text: str, language: str) -> set[Stems]:
    """Those phrases whose stems follow one another somewhere in the text."""
    spaced = f" {' '.join(stems(text, language))} "
    return {phrase for phrase in phrases if phrase and f" {' '.join(phrase)} " in spaced}
