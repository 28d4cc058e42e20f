"""Drops the phrases that only repeat a better one."""

import numpy as np

from keyx_spark.kernels import Array, Record, inline, kernel
from keyx_spark.ragged import Ranking
from keyx_spark.text import role
from keyx_spark.text.documents import Documents

# Below this score, a single word of a better phrase is more likely its leftover than a keyphrase.
_LEFTOVER_BELOW = 0.2
# Below this score, a phrase is dropped if it only pads a better one, and is at least as frequent.
_PADDING_BELOW = 0.1


def distinct(documents: Documents, phrases: Array, ranking: Ranking, most: int) -> Ranking:
    """The best phrases, less the reorderings and the fragments of better ones.

    "service quality" reorders "quality of service". "sensor network" is a fragment of "wireless
    sensor network", unless it is more frequent and sometimes stands alone, or is twice as frequent.
    A single word stays only on the first ground.
    """
    wanted, chosen = np.zeros(len(ranking.row), bool), np.empty(most, np.int64)
    _choose(documents.tokens, documents.words, phrases, ranking, chosen, wanted)
    return ranking.keep(wanted)


@inline
def _is_within(tokens: Array, words: Array, phrase: Record, other: Record) -> bool:
    """Whether the other phrase has each of this one's words, stop words aside."""
    for i in range(phrase.token, phrase.token + phrase.length):
        found = tokens[i].role > role.MINOR and phrase.length > 1
        for j in range(other.token, other.token + other.length):
            found |= words[tokens[j].word].key == words[tokens[i].word].key
        if not found:
            return False
    return True


@kernel
def _choose(
    tokens: Array, words: Array, phrases: Array, ranking: Ranking, chosen: Array, wanted: Array
) -> None:
    """Mark in `wanted` up to len(chosen) rows of each document; `chosen` is scratch space."""
    for document in range(len(ranking.first) - 1):
        count = 0
        for i in range(ranking.first[document], ranking.first[document + 1]):
            if count == len(chosen):
                break
            phrase, repeats = phrases[ranking.row[i]], False
            may_stand = phrase.alone > 0 and (
                phrase.length > 1 or ranking.score[i] >= _LEFTOVER_BELOW
            )
            for j in range(count):
                better = phrases[chosen[j]]
                if _is_within(tokens, words, phrase, better):
                    stands = may_stand and phrase.count > better.count
                    stands |= phrase.length > 1 and phrase.count >= 2 * better.count
                    repeats |= not stands or _is_within(tokens, words, better, phrase)
                elif ranking.score[i] < _PADDING_BELOW and better.length > 1:
                    is_padded = _is_within(tokens, words, better, phrase)
                    repeats |= is_padded and phrase.count >= better.count
            if not repeats:
                wanted[i], chosen[count] = True, ranking.row[i]
                count += 1
