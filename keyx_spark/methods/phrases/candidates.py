"""Groups occurrences into each document's distinct candidate phrases."""

from typing import Any, NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array, inline, kernel, records
from keyx_spark.methods.phrases.occurrences import CLOSES, OPENS, STANDS_FOR, Occurrences
from keyx_spark.text.documents import Documents
from keyx_spark.text.hashing import ZERO, find_slot, home_slot, slots_for, table_size

# A long document keeps this many of its commonest phrases, one more per 64 occurrences, and all
# that start in its opening tokens.
MOST_CANDIDATES = 4096
OPENING_TOKENS = 300

CANDIDATE = records(
    key="u8",
    token="i4",  # where the occurrence to show starts
    first_token="i4",
    last_token="i4",
    count="i4",
    opens="i4",  # occurrences with the flag OPENS
    closes="i4",
    alone="i4",  # with both
    early="i4",  # occurrences in the opening tokens
    votes="i4",
    spelling="u2",
    length="u1",  # tokens of the occurrence to show
    has_acronym="u1",
)


class Candidates(NamedTuple):
    rows: Array  # of CANDIDATE, in order of first occurrence
    first: Array
    occurrences: Occurrences
    of_occurrence: Array  # the candidate's row, or -1


def group_candidates(documents: Documents, occurrences: Occurrences) -> Candidates:
    """Linear in the occurrences."""
    of_occurrence = np.zeros(len(occurrences.rows), np.int32)
    counts = ragged.sizes(occurrences.first)
    for document in np.flatnonzero(counts > MOST_CANDIDATES):
        span = slice(*occurrences.first[document : document + 2])
        rare = _rare(occurrences.rows[span])
        rare &= occurrences.rows["token"][span] >= documents.first[document] + OPENING_TOKENS
        of_occurrence[span][rare] = -1
        counts[document] -= np.count_nonzero(rare)

    most = np.minimum(counts, 4 * (MOST_CANDIDATES + ragged.sizes(occurrences.first) // 64))
    size = table_size(int(most.max()))
    rows, first = np.empty(most.sum(), CANDIDATE), np.zeros_like(occurrences.first)
    keys, values = np.empty(size, np.uint64), np.empty(size, np.int32)
    _group(
        documents.tokens,
        documents.first,
        occurrences,
        most,
        keys,
        values,
        rows,
        first,
        of_occurrence,
    )
    return Candidates(rows[: first[-1]], first, occurrences, of_occurrence)


def _rare(occurrences: Array) -> Array:
    """Whether each occurrence's phrase is too rare to keep, by counts in a table without keys.

    Phrases that share a slot are overcounted, so a frequent phrase is never lost.
    """
    tally = np.zeros(table_size(len(occurrences)), np.uint8)
    counts, slots_with = np.empty(len(occurrences), np.uint8), np.zeros(256, np.int64)
    _tally(occurrences, tally, counts, slots_with)
    too_many = slots_with[1:255] > MOST_CANDIDATES + len(occurrences) // 64
    return counts <= np.count_nonzero(too_many)


@kernel
def _tally(occurrences: Array, tally: Array, counts: Array, slots_with: Array) -> None:
    """`slots_with[c]` becomes the number of slots with a count of c or more."""
    for i in range(len(occurrences)):
        slot = home_slot(occurrences[i].key, len(tally))
        if tally[slot] < 255:
            tally[slot] += 1
            slots_with[tally[slot]] += 1
    for i in range(len(occurrences)):
        counts[i] = tally[home_slot(occurrences[i].key, len(tally))]


@inline
def _vote(candidate: Any, occurrence: Any, plain_case: int) -> None:
    """A majority vote among the spellings, in which running text outweighs headlines."""
    weight = 1 + 2 * plain_case
    candidate.votes += weight if candidate.spelling == occurrence.spelling else -weight
    if candidate.votes < 0:
        candidate.token, candidate.length = occurrence.token, occurrence.length
        candidate.spelling, candidate.votes = occurrence.spelling, -candidate.votes


@kernel
def _group(
    tokens: Array,
    token_first: Array,
    occurrences: Occurrences,
    most: Array,
    keys: Array,
    values: Array,
    rows: Array,
    first: Array,
    of_occurrence: Array,
) -> None:
    count = 0
    for document in range(len(most)):
        size, opening = slots_for(most[document]), token_first[document] + OPENING_TOKENS
        for slot in range(size):
            keys[slot] = ZERO
        for i in range(occurrences.first[document], occurrences.first[document + 1]):
            occurrence = occurrences.rows[i]
            slot = find_slot(keys, size, occurrence.key)
            if keys[slot] == ZERO:
                if of_occurrence[i] < 0 or count - first[document] == most[document]:
                    of_occurrence[i] = -1
                    continue
                keys[slot], values[slot] = occurrence.key, count
                row = rows[count]
                row.key, row.first_token = occurrence.key, occurrence.token
                row.token, row.length = occurrence.token, occurrence.length
                row.count = row.opens = row.closes = row.alone = row.early = row.votes = 0
                row.spelling, row.has_acronym = occurrence.spelling, False
                count += 1
            of_occurrence[i] = values[slot]
            row, flags = rows[values[slot]], occurrence.flags
            row.count += 1
            row.last_token = occurrence.token
            row.opens += flags & OPENS != 0
            row.closes += flags & CLOSES != 0
            row.alone += flags & (OPENS | CLOSES) == OPENS | CLOSES
            row.early += occurrence.token < opening
            if flags & STANDS_FOR:
                row.has_acronym = True
            else:
                _vote(row, occurrence, tokens[occurrence.token].plain_case)
        first[document + 1] = count
