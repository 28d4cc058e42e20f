"""The cheap evidence on every candidate, by which the first stage sorts them."""

import numpy as np

from keyx_spark.kernels import Array, kernel
from keyx_spark.methods.cascade.columns import CHEAP_ROW, log_byte, odds_byte, share_byte
from keyx_spark.methods.cascade.long_documents import level_positions
from keyx_spark.methods.phrases.candidates import Candidates
from keyx_spark.text import role
from keyx_spark.text.reader import Batch


def cheap_features(
    batch: Batch, candidates: Candidates, word_rows: Array, word_scores: Array
) -> Array:
    """One CHEAP_ROW per candidate."""
    rows, documents = np.empty(len(candidates.rows), CHEAP_ROW), batch.documents
    _describe(
        documents.tokens,
        documents.first,
        documents.words,
        word_rows,
        odds_byte(word_scores),
        candidates.rows,
        candidates.first,
        rows,
    )
    level_positions(documents, candidates.first, candidates.rows["count"], rows)
    return rows


@kernel
def _describe(
    tokens: Array,
    token_first: Array,
    words: Array,
    word_rows: Array,
    scores: Array,
    candidates: Array,
    first: Array,
    rows: Array,
) -> None:
    """Fill in the rows. `word_rows` and `scores` are by term; linear in the candidates' words."""
    for document in range(len(first) - 1):
        offset, most = token_first[document], 0
        length = token_first[document + 1] - offset
        for i in range(first[document], first[document + 1]):
            most = max(most, candidates[i].count)
        for i in range(first[document], first[document + 1]):
            candidate, row = candidates[i], rows[i]
            count, start, end = candidate.count, candidate.token, candidate.token + candidate.length
            row.count, row.early = log_byte(count), log_byte(candidate.early)
            row.count_share, row.length = share_byte(count, most), log_byte(min(length, 15_000))
            row.position = log_byte(candidate.first_token - offset)
            row.spread = share_byte(candidate.last_token - candidate.first_token, length)
            row.opens = share_byte(candidate.opens, count)
            row.closes = share_byte(candidate.closes, count)
            row.alone = share_byte(candidate.alone, count)

            least = truss = capitalised = 255
            best = total = attribute = content = links = 0
            for j in range(start, end):
                term = tokens[j].term
                links += tokens[j].role >= role.LINK
                if term >= 0:
                    least, best = min(least, scores[term]), max(best, scores[term])
                    total, content = total + scores[term], content + 1
                    truss = min(truss, word_rows[term].truss)
                    capitalised = min(capitalised, word_rows[term].capitalised)
                    attribute += word_rows[term].attribute
            row.words, row.links, row.capitalised = candidate.length, links, capitalised
            row.word_least, row.word_most, row.truss = least, best, truss
            row.word_mean = share_byte(total, 255 * content)
            row.attribute = share_byte(attribute, 255 * content)
            head, tail = tokens[start], tokens[end - 1]
            row.word_first = scores[head.term] if head.term >= 0 else 0
            row.word_last = scores[tail.term] if tail.term >= 0 else 0
            first_word, last_word = words[head.word], words[tail.word]
            row.first_noun = min(first_word.noun + first_word.name + first_word.adjective, 255)
            row.last_noun = min(last_word.noun + last_word.name, 255)
            row.first_verb, row.last_participle = first_word.verb, last_word.participle
