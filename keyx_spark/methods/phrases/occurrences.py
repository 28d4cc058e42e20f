"""Lists every run of tokens that could be a phrase."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, kernel, records
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text import gap, role, shape
from keyx_spark.text.controls import USUAL_MAX_WORDS, PhraseFilter, admit
from keyx_spark.text.hashing import ZERO
from keyx_spark.text.reader import Batch

LONGEST_ENTRY = 30  # words of a vocabulary entry that can match
# Bounds memory. Only a document of more than 4.6 million content words gets shorter phrases.
MOST_OCCURRENCES = 23_000_000
_MOST_LINKS = 2

OCCURRENCE = records(key="u8", token="i4", length="u1", flags="u1", spelling="u2")
OPENS = 1  # no content word runs into its start
CLOSES = 2
STANDS_FOR = 4  # an acronym, counted under its expansion


class Occurrences(NamedTuple):
    rows: Array  # of OCCURRENCE, by first token and then by length
    first: Array


def list_occurrences(batch: Batch, roles: Array, settings: ExtractionSettings) -> Occurrences:
    """Runs within one phrase break that hold a content word, and no stop word at either end.

    With a vocabulary, any run that it holds. A protected term may have any number of words, unless
    the settings give a most. `roles` has one role per token.
    """
    documents, controls = batch.documents, batch.controls
    usual = min(max(USUAL_MAX_WORDS, settings.min_words, controls.longest_allowed), LONGEST_ENTRY)
    last_role = role.STOP if controls.longest_allowed else role.MINOR
    starts = ragged.sizes(ragged.kept_first(documents.first, roles <= last_role))
    longest = np.minimum(settings.max_words or usual, MOST_OCCURRENCES // np.maximum(starts, 1))
    rows = np.empty(int((starts * longest).sum()), OCCURRENCE)
    first = np.zeros_like(documents.first)
    _list(
        documents.tokens,
        documents.first,
        documents.words,
        np.ascontiguousarray(roles),
        controls.filter,
        settings.min_words,
        settings.max_words is None,
        longest,
        rows,
        first,
    )
    return Occurrences(rows[: first[-1]], first)


@kernel
def _list(
    tokens: Array,
    token_first: Array,
    words: Array,
    roles: Array,
    phrases: PhraseFilter,
    least: int,
    any_protected: bool,
    longest: Array,
    rows: Array,
    first: Array,
) -> None:
    count, any_run = 0, len(phrases.vocabulary) > 0
    for document in range(len(longest)):
        limit = token_first[document + 1]
        for start in range(token_first[document], limit):
            if words[tokens[start].word].shape & shape.CLITIC:
                continue
            if (roles[start] > role.MINOR and not any_run) or not tokens[start].word:
                continue
            opens = tokens[start].gap & gap.PHRASE or roles[start - 1] != role.CONTENT
            key = spelling = ZERO
            size = links = content = 0
            for i in range(start, min(limit, start + 2 * LONGEST_ENTRY)):
                word = words[tokens[i].word]
                is_clitic = word.shape & shape.CLITIC != 0
                size += max(tokens[i].protected, not is_clitic)
                links += roles[i] == role.LINK
                content += roles[i] == role.CONTENT
                ends = not tokens[i].word or (i > start and tokens[i].gap & gap.PHRASE)
                if ends or (size > longest[document] and (i > start or not any_protected)):
                    break
                if not any_run and (roles[i] == role.STOP or links > _MOST_LINKS):
                    break
                key, spelling = key * word.scale + word.key, spelling + word.surface
                if any_run:  # but the entry "IT" is not the stop word "it"
                    is_phrase = word.key != ZERO and (i > start or tokens[i].role <= role.MINOR)
                else:
                    is_phrase = content > 0 and roles[i] <= role.MINOR
                is_phrase &= not is_clitic
                counted = admit(phrases, key) if is_phrase and size >= least else ZERO
                if counted != ZERO:
                    closes = (
                        i + 1 == limit
                        or tokens[i + 1].gap & gap.PHRASE
                        or roles[i + 1] != role.CONTENT
                    )
                    row = rows[count]
                    row.key, row.token, row.length = counted, start, i + 1 - start
                    row.flags = (OPENS if opens else 0) | (CLOSES if closes else 0)
                    row.spelling = spelling
                    count += 1
        first[document + 1] = count
