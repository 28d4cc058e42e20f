"""Labels words and phrases by whether a document's gold keyphrases hold them."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.text.controls import counted_keys
from keyx_spark.text.documents import Documents, whole_keys
from keyx_spark.text.hashing import BASE
from keyx_spark.text.reader import Batch, Reader


class Gold(NamedTuple):
    """The gold of one batch. `has_phrases` and `has_words` take each document's list of keys."""

    phrases: Array  # keys, each hashed with the number of its document
    words: Array  # likewise; a whole phrase counts too, since it may be one protected term
    tokenized: Documents  # the gold phrases, each as a document
    owner: Array  # the batch's document that each of those belongs to

    def has_phrases(self, first: Array, keys: Array) -> Array:
        return np.isin(_in_document(ragged.owners(first), keys), self.phrases)

    def has_words(self, first: Array, keys: Array) -> Array:
        return np.isin(_in_document(ragged.owners(first), keys), self.words)


def read_gold(reader: Reader, batch: Batch, gold: list[list[str]]) -> Gold:
    """`gold` has a list of keyphrases for each document of the batch."""
    phrases = [phrase or "" for listed in gold for phrase in listed]
    given = len(phrases)
    # Read once more without hyphens, so that "time" is a word of "real-time".
    phrases += [phrase.replace("-", " ") for phrase in phrases]
    owner = np.tile(np.arange(len(gold)).repeat([len(listed) for listed in gold]), 2)
    tokenized = reader.tokenize_phrases(phrases, batch.documents.lexicon.language)
    phrase_keys = _in_document(owner, counted_keys(batch.controls.filter, whole_keys(tokenized)))
    token_keys = tokenized.words["key"][tokenized.tokens["word"]]
    word_keys = _in_document(ragged.spread(owner, tokenized.first), token_keys)
    return Gold(
        phrase_keys,
        np.concatenate([word_keys, phrase_keys]),
        tokenized._replace(first=tokenized.first[: given + 1]),
        owner[:given],
    )


def _in_document(owner: Array, keys: Array) -> Array:
    return (keys * BASE + owner.astype(np.uint64)) * BASE
