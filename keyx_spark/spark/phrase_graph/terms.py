"""Documents as weighted terms: the stems of their keywords and of their keyphrases' words.

Two documents on one subject seldom share a whole keyphrase, but they do share its words.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from keyx_spark.text.language.codes import UNDETERMINED
from keyx_spark.text.language.folding import fold
from keyx_spark.text.language.profile import language_profile

_PHRASE_WORD_WEIGHT = 0.5
# An entry's weight is down to a half at this rank. Ranks, unlike scores, suit every method.
_HALVING_RANK = 5


class Terms(NamedTuple):
    """One entry per mention of a term: its document's row, its place in `names`, its weight."""

    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    names: pa.Array

    def matrix(self, documents: int, vocabulary: pa.Array) -> sparse.csr_array:
        """Documents × vocabulary: the root of each term's summed weight."""
        columns = pc.index_in(self.names, vocabulary).fill_null(-1).to_numpy()[self.columns]
        known = columns >= 0
        matrix = sparse.csr_array(
            (self.weights[known], (self.rows[known], columns[known])),
            shape=(documents, len(vocabulary)),
        )
        return matrix.sqrt()


def read_terms(documents: pa.RecordBatch) -> Terms:
    """The terms of rows with `language`, `words` (keywords' texts) and `keys` (keyphrases')."""
    languages = documents["language"].fill_null(UNDETERMINED)
    rows, columns, weights = [np.empty(0, int)], [np.empty(0, int)], [np.empty(0)]
    names: list[str | None] = []
    for language in languages.unique().to_pylist():
        chosen = np.flatnonzero(pc.equal(languages, language))
        profile = language_profile(language)

        words, word_rows, word_weights = _entries(documents["words"].take(chosen))
        distinct = words.dictionary_encode()
        folded = fold("\0".join(distinct.dictionary.to_pylist()), language).split("\0")
        rows.append(chosen[word_rows])
        columns.append(distinct.indices.to_numpy() + len(names))
        weights.append(word_weights)
        names += profile.stem(folded)

        keys, key_rows, key_weights = _entries(documents["keys"].take(chosen))
        split = pc.split_pattern(keys, " ")
        key_of_word = pc.list_parent_indices(split).to_numpy()
        distinct = split.flatten().dictionary_encode()
        rows.append(chosen[key_rows[key_of_word]])
        columns.append(distinct.indices.to_numpy() + len(names))
        weights.append(_PHRASE_WORD_WEIGHT * key_weights[key_of_word])
        linking = set(profile.stem(list(profile.linking_words))) | profile.linking_words
        names += [None if stem in linking else stem for stem in distinct.dictionary.to_pylist()]
    return Terms(
        np.concatenate(rows),
        np.concatenate(columns),
        np.concatenate(weights),
        pa.array(names, pa.string()),
    )


def _entries(lists: pa.ListArray) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The lists' entries, the row of each, and its weight by its rank in that row."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    rows = np.repeat(np.arange(len(lists)), lengths)
    ranks = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]
    return lists.flatten(), rows, _HALVING_RANK / (_HALVING_RANK + ranks)
