"""The user's blocked, protected, synonymous and allowed phrases, as sorted hashes of their keys."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.errors import DataError
from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import gap
from keyx_spark.text.documents import Documents, spell_keys, tokenize, whole_keys
from keyx_spark.text.hashing import ZERO, search
from keyx_spark.text.lexicon import LONGEST_WORD, Lexicon
from keyx_spark.text.word_lists import WordLists, entries

_ENTRIES_AT_A_TIME = 50_000


class PhraseFilter(NamedTuple):
    synonyms: Array
    preferred: Array  # the hash that stands for each synonym
    blocked: Array
    vocabulary: Array  # empty if every phrase is allowed


class Controls(NamedTuple):
    filter: PhraseFilter
    preferred_keys: dict[int, bytes]  # by hash
    protected: Array
    longest_protected: int  # in characters
    longest_allowed: int  # in words; 0 without a vocabulary


@inline
def admit(phrases: PhraseFilter, key: np.uint64) -> np.uint64:
    """The hash that a phrase counts under, or zero if the user rules it out."""
    synonym = search(phrases.synonyms, key)
    if synonym >= 0:
        key = phrases.preferred[synonym]
    if search(phrases.blocked, key) >= 0:
        return ZERO
    return ZERO if len(phrases.vocabulary) and search(phrases.vocabulary, key) < 0 else key


def admitted(phrases: PhraseFilter, keys: Array) -> Array:
    """Whether the user allows each of these words or phrases."""
    if not len(phrases.blocked) and not len(phrases.vocabulary):
        return np.ones(len(keys), bool)
    return counted_keys(phrases, keys) != ZERO


def counted_keys(phrases: PhraseFilter, keys: Array) -> Array:
    """`admit` for each key."""
    counted = keys.copy()
    _admit_all(phrases, counted)
    return counted


def compile_controls(lists: WordLists, new_lexicon: Callable[[], Lexicon]) -> Controls:
    """Read each entry as a document, so that it matches whatever a document's words would."""
    synonyms, preferred, preferred_keys = _synonyms(entries(lists.synonyms), new_lexicon)

    def hashes(lines: str | None, as_preferred: bool) -> tuple[Array, int]:
        texts = entries(lines)
        parts, longest = [np.zeros(0, np.uint64)], 0
        for start in range(0, len(texts), _ENTRIES_AT_A_TIME):
            documents = tokenize(texts[start : start + _ENTRIES_AT_A_TIME], new_lexicon())
            parts.append(whole_keys(documents))
            longest = max(longest, int(ragged.sizes(documents.first).max()))
        keys = np.concatenate(parts)
        if as_preferred and len(synonyms):
            keys = counted_keys(PhraseFilter(synonyms, preferred, keys[:0], keys[:0]), keys)
        return np.sort(keys), longest

    vocabulary, longest_allowed = hashes(lists.vocabulary, True)
    phrases = PhraseFilter(synonyms, preferred, hashes(lists.blocked, True)[0], vocabulary)
    longest_protected = min(2 * max(map(len, entries(lists.protected)), default=0), LONGEST_WORD)
    protected = hashes(lists.protected, False)[0]
    return Controls(phrases, preferred_keys, protected, longest_protected, longest_allowed)


def join_protected(documents: Documents, controls: Controls) -> Documents:
    """Make one token of each protected term, the longest first."""
    if not len(controls.protected):
        return documents
    first = documents.first.copy()
    _join(documents.tokens, first, documents.words, controls.protected, controls.longest_protected)
    tokens = documents.tokens[: first[-1]]
    documents.lexicon.look_up(documents.chars, documents.classes, tokens)
    return documents._replace(tokens=tokens, first=first, words=documents.lexicon.words)


def _synonyms(
    lines: list[str], new_lexicon: Callable[[], Lexicon]
) -> tuple[Array, Array, dict[int, bytes]]:
    """Sorted synonyms, the hash that stands for each, and the keys of those hashes."""
    preferred: dict[int, int] = {}
    keys: dict[int, bytes] = {}
    if lines:
        concepts = [line.split("\t") for line in lines]
        documents = tokenize([text for concept in concepts for text in concept], new_lexicon())
        hashes = whole_keys(documents).tolist()
        data, offsets = spell_keys(documents, documents.first[:-1], ragged.sizes(documents.first))
        start = 0
        for concept in concepts:
            own = [key for key in hashes[start : start + len(concept)] if key]
            if not hashes[start]:
                raise DataError(f"The synonym {concept[0]!r} has no word. Put a word first.")
            # A wording on two lines belongs to the first; a line that it heads extends that one.
            target = preferred.get(own[0], own[0])
            keys.setdefault(target, data[offsets[start] : offsets[start + 1]].tobytes())
            for key in own:
                preferred.setdefault(key, target)
            start += len(concept)
    ordered = sorted(preferred)
    return np.array(ordered, np.uint64), np.array([preferred[k] for k in ordered], np.uint64), keys


@kernel
def _admit_all(phrases: PhraseFilter, keys: Array) -> None:
    for i in range(len(keys)):
        keys[i] = admit(phrases, keys[i])


@kernel
def _join(tokens: Array, first: Array, words: Array, protected: Array, longest: int) -> None:
    """Merge tokens in place, and rewrite `first` to match."""
    count = i = 0
    for document in range(len(first) - 1):
        limit = first[document + 1]
        while i < limit:
            last, key, j = -1, ZERO, i
            while j < limit and tokens[j].end - tokens[i].start <= longest:
                # Within a term, a full stop follows only an abbreviation, as in "St. Louis".
                ends_sentence = (
                    tokens[j].gap & gap.FULL_STOP and words[tokens[j - 1].word].length > 3
                )
                if j > i and (tokens[j].gap & (gap.BLOCK | gap.COMMA) or ends_sentence):
                    break
                word = words[tokens[j].word]
                key = key * word.scale + word.key
                if word.key and search(protected, key) >= 0:
                    last = j
                j += 1
            end = max(i, last)
            token = tokens[count]
            token.start, token.gap = tokens[i].start, tokens[i].gap
            token.end, token.column, token.protected = (
                tokens[end].end,
                tokens[end].column,
                last >= 0,
            )
            count += 1
            i = end + 1
        first[document + 1] = count
