"""Turns texts into tokens and terms, under the user's word lists."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from keyx_spark import ragged
from keyx_spark.text import role
from keyx_spark.text.controls import Controls, compile_controls
from keyx_spark.text.documents import Documents, mark_sentences, tokenize
from keyx_spark.text.lexicon import Lexicon
from keyx_spark.text.protection import join_protected
from keyx_spark.text.terms import Terms, find_terms
from keyx_spark.text.word_lists import WordLists, entries
from keyx_spark.text.words import WordDescriber

# Beyond this many words over all languages, the lexicons start again: about 60 MB.
MOST_CACHED_WORDS = 700_000
MOST_CACHED_LANGUAGES = 64

Result = TypeVar("Result")


class Batch(NamedTuple):
    """Texts of one language, read. Every method starts from this."""

    documents: Documents
    terms: Terms
    controls: Controls
    memo: dict[Callable[..., Any], Any]  # see `once_per_batch`
    user_chose_words: bool = False  # by a stop list of their own, or the tagger


def once_per_batch(function: Callable[[Batch], Result]) -> Callable[[Batch], Result]:
    """Keep the result with the batch, so that a sweep over settings computes it once."""

    @functools.wraps(function)
    def remembered(batch: Batch) -> Result:
        if function not in batch.memo:
            batch.memo[function] = function(batch)
        return batch.memo[function]

    return remembered


class Reader:
    def __init__(self, lists: WordLists, nouns_and_adjectives_only: bool = False) -> None:
        self._lists = lists
        self._lock = threading.Lock()
        self._tagged = nouns_and_adjectives_only
        self._languages: dict[str, tuple[WordDescriber, Controls]] = {}
        self._lexicons: dict[str, Lexicon] = {}

    def read(self, texts: list[str], language: str) -> Batch:
        with self._lexicon(language) as (lexicon, controls):
            documents = join_protected(tokenize(texts, lexicon), controls.protection)
        mark_sentences(documents)
        tokens = documents.tokens
        if self._tagged:
            is_content = tokens["role"] == role.CONTENT
            tokens["role"][is_content & ~_is_noun_or_adjective(documents, texts)] = role.STOP
        if len(controls.protection.patterns):
            tokens["role"][tokens["protected"] > 0] = role.CONTENT
        user_chose_words = self._tagged or self._lists.stop_words is not None
        return Batch(documents, find_terms(documents), controls, {}, user_chose_words)

    def tokenize_phrases(self, phrases: list[str], language: str) -> Documents:
        """Phrases read as documents, with no protected terms and no roles."""
        with self._lexicon(language) as (lexicon, _):
            return tokenize(phrases, lexicon)

    @contextlib.contextmanager
    def _lexicon(self, language: str) -> Iterator[tuple[Lexicon, Controls]]:
        """A lexicon to add to. Its rows never change, so they may be read outside the lock."""
        with self._lock:
            try:
                yield self._prepare(language)
            except BaseException:
                self._lexicons.pop(language, None)  # it may hold words that are not described yet
                raise

    def _prepare(self, language: str) -> tuple[Lexicon, Controls]:
        if sum(lexicon.size for lexicon in self._lexicons.values()) > MOST_CACHED_WORDS:
            self._lexicons.clear()
        if language not in self._languages:
            if len(self._languages) >= MOST_CACHED_LANGUAGES:
                self._languages.clear()
                self._lexicons.clear()
            own = self._lists.stop_words
            describer = WordDescriber(
                language,
                None if own is None else tuple(entries(own)),
                tuple(entries(self._lists.extra_stop_words)),
            )
            controls = compile_controls(self._lists, lambda: Lexicon(describer))
            self._languages[language] = describer, controls
        describer, controls = self._languages[language]
        if language not in self._lexicons:
            self._lexicons[language] = Lexicon(describer)
        return self._lexicons[language], controls


def _is_noun_or_adjective(documents: Documents, texts: list[str]) -> np.ndarray:
    """Whether the tagger finds a noun or an adjective in each token."""
    from keyx_spark.text.tagger import noun_adjective_spans

    spans = noun_adjective_spans(texts, documents.lexicon.language)
    covered = np.zeros(len(documents.chars), bool)
    for offset, span in zip(documents.char_first, spans, strict=False):
        covered[offset + span[:, 0]] = covered[offset + span[:, 1] - 1] = True
    before = ragged.first_of(covered)
    return before[documents.tokens["end"]] > before[documents.tokens["start"]]
