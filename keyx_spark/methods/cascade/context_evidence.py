"""Rich features that come from what surrounds a kept phrase, over all its occurrences."""

import numpy as np

from keyx_spark.kernels import Array, kernel, records
from keyx_spark.methods.cascade.columns import RICH_ROW, matrix
from keyx_spark.methods.phrases.candidates import Candidates
from keyx_spark.text import gap, role, shape
from keyx_spark.text.documents import Documents

# Averaged over a phrase's occurrences: facts that hold or not, and its neighbours' traits.
_SHARES = (
    "heading sentence_start left_break left_link left_comma left_content right_break right_link "
    "right_comma right_content bracket_follows bracketed quoted listed left_capital right_capital "
    "inflected"
)
_MEANS = (
    "left_frequency left_noun left_adjective left_verb right_frequency right_noun "
    "right_adjective right_verb right_participle"
)
_AVERAGED = f"{_SHARES} {_MEANS}".split()
_SUMS = records(**dict.fromkeys(_AVERAGED, "i4"))
_COLUMNS = np.array([(RICH_ROW.names or ()).index(name) for name in _AVERAGED], np.uint8)
_BURST_GAP = 150  # tokens between two bursts
_SCALE = np.array([255] * len(_SHARES.split()) + [1] * len(_MEANS.split()), np.float32)


def describe_context(
    documents: Documents, candidates: Candidates, kept: Array, gate: Array, rows: Array
) -> None:
    """Fill in the rows of the kept candidates, whose first-stage scores are `gate`."""
    row_of = np.full(len(candidates.rows) + 1, -1, np.int32)  # the last serves "no candidate"
    row_of[kept] = np.arange(len(kept))
    # `owner` is each occurrence's place in `rows`, or -1.
    occurrences, owner = candidates.occurrences.rows, row_of[candidates.of_occurrence]
    phrases, sums = candidates.rows.take(kept), np.zeros(len(rows), _SUMS)
    _add_neighbours(documents.tokens, documents.words, occurrences, owner, phrases, sums)
    _average(matrix(sums), phrases, matrix(rows))
    _compare_rivals(occurrences, owner, phrases, gate, np.full(len(rows), -_BURST_GAP), rows)


@kernel
def _average(sums: Array, phrases: Array, rows: Array) -> None:
    """Write the sums, over the phrase's count, into their columns of the RICH_ROW matrix."""
    for i in range(len(rows)):
        share = 1.00001 / phrases[i].count  # so that a whole number stays one
        for j in range(len(_COLUMNS)):
            rows[i, _COLUMNS[j]] = int(sums[i, j] * share * _SCALE[j])


@kernel
def _add_neighbours(
    tokens: Array, words: Array, occurrences: Array, owner: Array, phrases: Array, sums: Array
) -> None:
    """Add the breaks and words on both sides of each occurrence to its phrase's sums."""
    for i in range(len(occurrences)):
        if owner[i] < 0:
            continue
        total, start = sums[owner[i]], occurrences[i].token
        end = start + occurrences[i].length
        before = tokens[start].gap
        after = tokens[end].gap if end < len(tokens) else gap.NEW_BLOCK
        total.inflected += occurrences[i].spelling != phrases[owner[i]].spelling
        total.sentence_start += before & gap.SENTENCE != 0
        total.heading += before & after & gap.BLOCK != 0
        total.left_comma += before & gap.COMMA != 0
        total.right_comma += after & gap.COMMA != 0
        total.listed += before & after & gap.PHRASE != 0
        total.bracket_follows += after & gap.OPEN != 0
        total.bracketed += before & gap.OPEN != 0
        total.quoted += before & after & gap.QUOTE != 0
        if before & gap.PHRASE:
            total.left_break += 1
        else:
            token = tokens[start - 1]
            word = words[token.word]
            total.left_link += token.role == role.LINK
            total.left_frequency += word.frequency
            if token.role == role.CONTENT:
                total.left_content += 1
                total.left_capital += token.plain_case & word.shape & shape.CAPITALISED
                total.left_noun += min(word.noun + word.name, 255)
                total.left_adjective += word.adjective
                total.left_verb += min(word.verb + word.participle, 255)
        if after & gap.PHRASE:
            total.right_break += 1
        else:
            token = tokens[end]
            word = words[token.word]
            total.right_link += token.role == role.LINK
            total.right_frequency += word.frequency
            if token.role == role.CONTENT:
                total.right_content += 1
                total.right_capital += token.plain_case & word.shape & shape.CAPITALISED
                total.right_noun += min(word.noun + word.name, 255)
                total.right_adjective += word.adjective
                total.right_verb += word.verb
                total.right_participle += word.participle


@kernel
def _compare_rivals(
    occurrences: Array, owner: Array, phrases: Array, gate: Array, last_seen: Array, rows: Array
) -> None:
    """Note the best kept phrase that holds each one, lies within it, or overlaps it.

    Also count the bursts of each: the stretches of the document in which it occurs.
    """
    for i in range(len(occurrences)):
        if owner[i] < 0:
            continue
        end = occurrences[i].token + occurrences[i].length
        rows[owner[i]].bursts += (
            end - last_seen[owner[i]] > _BURST_GAP and rows[owner[i]].bursts < 32
        )
        last_seen[owner[i]] = end
        for j in range(i + 1, len(occurrences)):
            if occurrences[j].token >= end:
                break
            if owner[j] < 0:
                continue
            if occurrences[j].token == occurrences[i].token:
                wide, narrow = owner[j], owner[i]
            else:
                wide, narrow = owner[i], owner[j]
                if occurrences[j].token + occurrences[j].length > end:
                    rows[wide].overlap_score = max(rows[wide].overlap_score, gate[narrow])
                    rows[narrow].overlap_score = max(rows[narrow].overlap_score, gate[wide])
                    continue
            inner, outer = rows[narrow], rows[wide]
            share = min(255, int(255 * phrases[wide].count / phrases[narrow].count))
            inner.wider_share = max(inner.wider_share, share)
            inner.wider_score = max(inner.wider_score, gate[wide])
            outer.narrower_score = max(outer.narrower_score, gate[narrow])
