"""Which of a document's terms may be keywords, by the lexicon's word classes and frequencies.

In a language without a lexicon, and in a document where none would be left, all terms pass.
"""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.text.reader import Batch

_NOMINAL_USES = 64  # out of 255
_COMMON = 112  # 25 times the Zipf frequency: about 30 in a million words


def nominal_terms(batch: Batch) -> Array:
    """Whether at least a quarter of each term's uses are as a noun, a name or an adjective."""
    return _or_all(batch, _is_nominal(batch))


def telling_terms(batch: Batch, among: Array | bool = True) -> Array:
    """Whether each term is more than a common verb or adverb.

    Such words ("proposed", "using") fill the long stop lists that the papers rely on. Ours are
    short, because the cascade does find these words inside keyphrases. A user's own stop list, or
    the tagger, has the last word.
    """
    is_telling = _is_nominal(batch) | (_mean(batch, "frequency") < _COMMON)
    return _or_all(batch, is_telling | batch.user_chose_words, among)


def _is_nominal(batch: Batch) -> Array:
    return _mean(batch, "noun", "name", "adjective") >= _NOMINAL_USES


def _mean(batch: Batch, *traits: str) -> Array:
    """The sum of these traits, averaged over each term's occurrences."""
    tokens, terms = batch.documents.tokens, batch.terms.rows
    is_content = tokens["term"] >= 0
    word = tokens["word"][is_content]
    values = sum(batch.documents.words[trait][word].astype(np.float64) for trait in traits)
    return np.bincount(tokens["term"][is_content], values, len(terms)) / terms["count"]


def _or_all(batch: Batch, chosen: Array, among: Array | bool = True) -> Array:
    """The chosen terms, with those that are protected, written as names, or that no
    lexicon describes."""
    terms, first = batch.terms.rows, batch.terms.first
    shown = batch.documents.tokens[terms["token"]]
    chosen = chosen | (shown["protected"] > 0) | (2 * terms["capitalised"] > terms["plain"])
    chosen = among & (chosen | (batch.documents.words["noun"][shown["word"]] == 0))
    has_any = ragged.reduce_lists(np.logical_or, chosen, first)
    return chosen | (among & ~ragged.spread(has_any, first))
