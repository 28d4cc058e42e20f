"""A language's word lists and stemmer. The lists that are our own are in lists/<code>.toml."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

from keyx_spark.text.language.folding import fold
from keyx_spark.text.language.frequency import word_frequencies
from keyx_spark.text.language.stemming import WordStemmer

_GUESSED_LINKS = 5


@dataclass(frozen=True)
class LanguageProfile:
    """Every entry is folded. A language that we know nothing about has empty sets."""

    code: str
    stop_words: frozenset[str]
    # The stop words that may stand inside a keyphrase: quality *of* service.
    linking_words: frozenset[str]
    # Short stop words that are no acronym when written in capitals: NOT, but not WHO.
    emphasis_words: frozenset[str]
    # A full stop after one of these ends no sentence. Written without the last full stop.
    abbreviations: frozenset[str]
    # Prefixes that are split off at an apostrophe, written without it: *l*'énergie.
    elisions: frozenset[str]
    # Whether all that follows an apostrophe is a suffix to drop: Ankara'*da*.
    splits_after_apostrophe: bool
    stem: Callable[[list[str]], list[str]]


@lru_cache(maxsize=256)
def language_profile(code: str) -> LanguageProfile:
    """The profile for a code from `language_code` or `detect_languages`."""
    lists = _own_lists(code)

    def words(name: str) -> frozenset[str]:
        return frozenset(fold(lists.get(name, ""), code).split())

    elisions = words("elisions")
    stop_words = words("stop_words") or _library_stop_words(code) - words("content_words")
    stop_words |= words("more_stop_words") | {f"{prefix}'" for prefix in elisions}
    linking_words = words("linking_words") or _commonest(stop_words, code)
    emphasis_words = words("emphasis_words") or linking_words
    singulars = dict(pair.split(":") for pair in words("plurals"))
    return LanguageProfile(
        code=code,
        stop_words=stop_words | linking_words | emphasis_words,
        linking_words=linking_words,
        emphasis_words=emphasis_words,
        abbreviations=words("abbreviations"),
        elisions=elisions,
        splits_after_apostrophe=lists.get("splits_after_apostrophe", False),
        stem=WordStemmer(code, singulars, lists.get("plural_endings", ())),
    )


def _own_lists(code: str) -> dict[str, Any]:
    path = files(__package__) / "lists" / f"{code}.toml"
    return tomllib.loads(path.read_text("utf-8")) if code.isalpha() and path.is_file() else {}


def _library_stop_words(code: str) -> frozenset[str]:
    import stopwordsiso

    library_code = "hr" if code in ("bs", "sr") else code  # they share their function words
    words = (fold(word, code) for word in stopwordsiso.stopwords(library_code))
    return frozenset(word for word in words if any(map(str.isalpha, word)))


def _commonest(stop_words: frozenset[str], code: str) -> frozenset[str]:
    """The commonest short stop words, which in most languages are "of", "and" and "in"."""
    frequencies = word_frequencies(code)
    short = sorted(word for word in stop_words if len(word) <= 3 and word in frequencies)
    return frozenset(sorted(short, key=frequencies.__getitem__, reverse=True)[:_GUESSED_LINKS])
