"""A document's terms: its distinct content words, where all forms of one stem count as one."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, kernel, records
from keyx_spark.text import gap, role, shape
from keyx_spark.text.documents import Documents
from keyx_spark.text.hashing import ZERO, find_slot, slots_for, table_size

# Positions count from 1, over content words only.
TERM = records(
    key="u8",
    position_weight="f8",  # the sum of 1 / position, which biases PositionRank
    squared_gaps="f8",  # between successive positions, with 0 and N + 1 at the ends
    count="i4",
    position="i4",
    last_position="i4",
    token="i4",  # the occurrence to show
    votes="i4",
    joined="i4",  # occurrences next to another content word
    plain="i4",  # occurrences whose case says something
    capitalised="i4",  # of those
)


class Terms(NamedTuple):
    rows: Array  # of TERM, in order of first occurrence
    first: Array
    length: Array  # N: the content words of each document


def find_terms(documents: Documents) -> Terms:
    """Count the terms, and set each token's `term`. Linear in the tokens."""
    size = table_size(int(ragged.sizes(documents.first).max()))
    rows = np.empty(len(documents.tokens), TERM)
    first, length = np.zeros_like(documents.first), np.zeros(len(documents.first) - 1, np.int64)
    keys, values = np.empty(size, np.uint64), np.empty(size, np.int32)
    _find_terms(
        documents.tokens, documents.first, documents.words, keys, values, rows, first, length
    )
    return Terms(rows[: first[-1]], first, length)


@kernel
def _find_terms(
    tokens: Array,
    token_first: Array,
    words: Array,
    keys: Array,
    values: Array,
    terms: Array,
    first: Array,
    length: Array,
) -> None:
    count = 0
    for document in range(len(length)):
        size = slots_for(token_first[document + 1] - token_first[document])
        for slot in range(size):
            keys[slot] = ZERO
        position = 0
        for i in range(token_first[document], token_first[document + 1]):
            token = tokens[i]
            token.term = -1
            if token.role != role.CONTENT:
                continue
            position += 1
            word = words[token.word]
            slot = find_slot(keys, size, word.key)
            if keys[slot] == ZERO:
                keys[slot], values[slot] = word.key, count
                term = terms[count]
                term.key, term.position, term.token = word.key, position, i
                term.position_weight = term.squared_gaps = 0.0
                term.count = term.last_position = term.votes = term.joined = 0
                term.plain = term.capitalised = 0
                count += 1
            token.term = values[slot]
            term = terms[token.term]
            term.count += 1
            term.position_weight += 1 / position
            term.squared_gaps += (position - term.last_position) ** 2
            term.last_position = position
            after = tokens[min(i + 1, len(tokens) - 1)]
            term.joined += (not token.gap & gap.PHRASE and tokens[i - 1].role == role.CONTENT) or (
                i + 1 < len(tokens) and not after.gap & gap.PHRASE and after.role == role.CONTENT
            )
            term.plain += token.plain_case
            term.capitalised += token.plain_case & word.shape & shape.CAPITALISED
            # A majority vote among the spellings, in which running text outweighs headlines.
            weight = 1 + token.plain_case + (token.gap & gap.SENTENCE == 0)
            term.votes += weight if tokens[term.token].word == token.word else -weight
            if term.votes < 0:
                term.token, term.votes = i, -term.votes
        for row in range(first[document], count):
            terms[row].squared_gaps += (position + 1 - terms[row].last_position) ** 2
        first[document + 1], length[document] = count, position
