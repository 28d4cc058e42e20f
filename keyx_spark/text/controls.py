"""The user's blocked, protected, synonymous and allowed phrases, as sorted hashes of their keys."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.errors import DataError
from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.ragged import Ranking
from keyx_spark.text import role
from keyx_spark.text.documents import Documents, spell_keys, tokenize, whole_keys
from keyx_spark.text.hashing import ZERO, search
from keyx_spark.text.lexicon import Lexicon
from keyx_spark.text.protection import UNPROTECTED, Protection, join_protected, protect
from keyx_spark.text.word_lists import WordLists, entries

USUAL_MAX_WORDS = 5
_ENTRIES_AT_A_TIME = 50_000


class PhraseFilter(NamedTuple):
    synonyms: Array
    preferred: Array  # the hash that stands for each synonym
    blocked: Array
    vocabulary: Array  # empty if every phrase is allowed


class Controls(NamedTuple):
    filter: PhraseFilter
    preferred_keys: dict[int, bytes]  # by hash
    protection: Protection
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


def without_synonyms(ranking: Ranking, phrases: PhraseFilter, keys: Array) -> Ranking:
    """The ranking, with only the best of a document's rows whose keys are synonyms."""
    if not len(phrases.synonyms):
        return ranking
    concepts = np.unique(counted_keys(phrases, keys[ranking.row]), return_inverse=True)[1]
    best = np.unique(ragged.owners(ranking.first) * len(concepts) + concepts, return_index=True)[1]
    wanted = np.zeros(len(concepts), bool)
    wanted[best] = True
    return ranking.keep(wanted)


def compile_controls(lists: WordLists, new_lexicon: Callable[[], Lexicon]) -> Controls:
    """Read each entry as a document, so that it matches whatever a document's words would."""

    def read(lines: str | None) -> Iterator[Documents]:
        texts = entries(lines)
        for start in range(0, len(texts), _ENTRIES_AT_A_TIME):
            yield tokenize(texts[start : start + _ENTRIES_AT_A_TIME], new_lexicon())

    protection = UNPROTECTED
    for part in read(lists.protected):
        protection = protection.merged(protect(part, True))
    for part in read(lists.synonyms and lists.synonyms.replace("\t", "\n")):
        protection = protection.merged(protect(part, _are_no_candidates(part)))
    synonyms, preferred, preferred_keys = _synonyms(
        entries(lists.synonyms),
        lambda texts: join_protected(tokenize(texts, new_lexicon()), protection),
    )
    nothing = UNPROTECTED.patterns
    renaming = PhraseFilter(synonyms, preferred, nothing, nothing)

    def hashes(part: Documents) -> Array:
        return counted_keys(renaming, whole_keys(join_protected(part, protection)))

    allowed, longest_allowed = [nothing], 0
    for part in read(lists.vocabulary):
        longest_allowed = max(longest_allowed, int(ragged.sizes(part.first).max()))
        protection = protection.merged(protect(part, False))
        allowed.append(hashes(part))
    blocked = [nothing, *map(hashes, read(lists.blocked))]
    phrases = PhraseFilter(
        synonyms, preferred, np.sort(np.concatenate(blocked)), np.sort(np.concatenate(allowed))
    )
    return Controls(phrases, preferred_keys, protection, longest_allowed)


def _are_no_candidates(wordings: Documents) -> Array:
    """Whether each wording has too many words, or stop words, to be found unless protected."""
    roles, sizes = wordings.words["role"][wordings.tokens["word"]], ragged.sizes(wordings.first)
    place = ragged.places(wordings.first)
    at_edge = (place == 0) | (place == ragged.spread(sizes - 1, wordings.first))
    is_stop = roles >= np.where(at_edge, role.LINK, role.STOP)
    has_stop = ragged.reduce_lists(np.logical_or, is_stop, wordings.first)
    return (sizes > USUAL_MAX_WORDS) | (has_stop & (sizes > 1))


def _synonyms(
    lines: list[str], read: Callable[[list[str]], Documents]
) -> tuple[Array, Array, dict[int, bytes]]:
    """Sorted synonyms, the hash that stands for each, and the keys of those hashes."""
    preferred: dict[int, int] = {}
    keys: dict[int, bytes] = {}
    if lines:
        concepts = [line.split("\t") for line in lines]
        documents = read([text for concept in concepts for text in concept])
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
