"""Drops the phrases that only repeat a better one."""

import numpy as np

from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.ragged import Ranking
from keyx_spark.text import role
from keyx_spark.text.documents import Documents


def distinct(documents: Documents, phrases: Array, ranking: Ranking, most: int) -> Ranking:
    """The best phrases, less each whose words are all in one better phrase.

    That removes fragments ("sensor" after "sensor network") and reorderings ("service quality"
    after "quality of service").
    """
    wanted, chosen = np.zeros(len(ranking.row), bool), np.empty(most, np.int64)
    _choose(documents.tokens, documents.words, phrases, ranking.first, ranking.row, chosen, wanted)
    return ranking.keep(wanted)


@inline
def _is_within(tokens: Array, words: Array, phrase: Array, other: Array) -> bool:
    for i in range(phrase.token, phrase.token + phrase.length):
        found = tokens[i].role > role.MINOR and phrase.length > 1
        for j in range(other.token, other.token + other.length):
            found |= words[tokens[j].word].key == words[tokens[i].word].key
        if not found:
            return False
    return True


@kernel
def _choose(
    tokens: Array,
    words: Array,
    phrases: Array,
    first: Array,
    order: Array,
    chosen: Array,
    wanted: Array,
) -> None:
    for document in range(len(first) - 1):
        count = 0
        for i in range(first[document], first[document + 1]):
            if count == len(chosen):
                break
            better = 0
            while better < count and not _is_within(
                tokens, words, phrases[order[i]], phrases[chosen[better]]
            ):
                better += 1
            if better == count:
                wanted[i], chosen[count] = True, order[i]
                count += 1
