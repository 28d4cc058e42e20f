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
    """Hashes of keys, each combined with the number of its document in the batch."""

    phrases: Array
    words: Array
    read: Documents  # the gold phrases
    owner: Array  # the document of each

    def has_phrases(self, first: Array, keys: Array) -> Array:
        return np.isin(_within(ragged.owners(first), keys), self.phrases)

    def has_words(self, first: Array, keys: Array) -> Array:
        return np.isin(_within(ragged.owners(first), keys), self.words)


def read_gold(reader: Reader, batch: Batch, gold: list[list[str]]) -> Gold:
    # Read once more without hyphens, so that "time" is a word of "real-time".
    phrases = [phrase or "" for listed in gold for phrase in listed]
    phrases += [phrase.replace("-", " ") for phrase in phrases]
    owner = np.tile(np.arange(len(gold)).repeat([len(listed) for listed in gold]), 2)
    read = reader.tokenize_phrases(phrases, batch.documents.lexicon.language)
    phrase_keys = _within(owner, counted_keys(batch.controls.filter, whole_keys(read)))
    word_keys = _within(ragged.spread(owner, read.first), read.words["key"][read.tokens["word"]])
    return Gold(
        phrase_keys,
        np.concatenate([word_keys, phrase_keys]),
        read._replace(first=read.first[: len(owner) // 2 + 1]),
        owner[: len(owner) // 2],
    )


def _within(owner: Array, keys: Array) -> Array:
    return (keys * BASE + owner.astype(np.uint64)) * BASE
