"""Which of a document's terms may be keywords, by the lexicon's word classes and frequencies.

In a language without a lexicon, and in a document where none would be left, all terms pass.
"""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.text.reader import Batch

# Shares of a word's uses, out of 255, and 25 times its Zipf frequency.
_SOME_USES, _MOST_USES = 64, 128
_COMMON, _VERY_COMMON = 100, 125


def nominal_terms(batch: Batch) -> Array:
    """Whether at least a quarter of each term's uses are as a noun, a name or an adjective."""
    return _or_all(batch, _mean(batch, "noun", "name", "adjective") >= _SOME_USES)


def telling_terms(batch: Batch, among: Array | bool = True) -> Array:
    """Whether each term is more than a common verb or adverb, or a very common adjective.

    Such words ("proposed", "using", "new") fill the long stop lists that the papers rely on. Ours
    are short, because these words do occur inside keyphrases.
    """
    frequency = _mean(batch, "frequency")
    is_nominal = _mean(batch, "noun", "name", "adjective") >= _SOME_USES
    is_noun = _mean(batch, "noun", "name") >= _MOST_USES
    return _or_all(
        batch, is_noun | (frequency < np.where(is_nominal, _VERY_COMMON, _COMMON)), among
    )


def _mean(batch: Batch, *traits: str) -> Array:
    """The sum of these traits, averaged over each term's occurrences."""
    tokens, terms = batch.documents.tokens, batch.terms.rows
    is_content = tokens["term"] >= 0
    word = tokens["word"][is_content]
    values = sum(batch.documents.words[trait][word].astype(np.float64) for trait in traits)
    return np.bincount(tokens["term"][is_content], values, len(terms)) / terms["count"]


def _or_all(batch: Batch, chosen: Array, among: Array | bool = True) -> Array:
    """The chosen terms, with the protected ones, names such as "New York", and those that no
    lexicon describes."""
    terms, first = batch.terms.rows, batch.terms.first
    shown = batch.documents.tokens[terms["token"]]
    chosen = chosen | (shown["protected"] > 0) | (2 * terms["capitalised"] > terms["plain"])
    chosen = among & (chosen | (batch.documents.words["noun"][shown["word"]] == 0))
    has_any = ragged.reduce_lists(np.logical_or, chosen, first)
    return chosen | (among & ~ragged.spread(has_any, first))
