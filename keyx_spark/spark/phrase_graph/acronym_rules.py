"""Decides which acronyms stand for one phrase throughout the corpus."""

import numpy as np
import pandas as pd
from scipy import sparse

from keyx_spark.spark.phrase_graph.topic_model import unit_rows

# Below this share of mentions in capitals, the key is also a plain word: AIDS and aid.
_IN_CAPITALS = 0.8
# The share of the evidence that the winner among several expansions needs.
_UNAMBIGUOUS = 0.9
# Least cosine of the two contexts, if a document holds both wordings and if none does.
_CONTEXT_IF_SEEN_TOGETHER = 0.1
_CONTEXT_OTHERWISE = 0.4


def find_aliases(mentions: pd.DataFrame, terms: pd.Index) -> pd.DataFrame:
    """`alias` and `key`: the keys of an acronym and of its expansion.

    `mentions` has a row per document, phrase and reading of it:
    - `key`, and `is_word`: whether it is a single word;
    - `letters`: a word's if it is written as an acronym (else ""), or a longer phrase's initials;
    - `with_acronym`: whether the document also writes these letters as an acronym;
    - `context`: the document's main terms, as positions in `terms`: the bytes of an int32 array.

    An alias is always a word, its key never is, and it has one key. So no chain can form.
    """
    grouped = mentions.groupby(["is_word", "letters", "key"])
    readings = grouped["with_acronym"].agg(documents="size", together="sum").reset_index()
    readings["row"] = readings.index
    words = readings[readings.is_word]
    in_capitals = words.documents / words.groupby("key").documents.transform("sum")
    acronyms = words[(words.letters != "") & (in_capitals >= _IN_CAPITALS)]
    pairs = readings[~readings.is_word].merge(acronyms, on="letters", suffixes=("", "_alias"))
    if pairs.empty:
        return pd.DataFrame({"alias": pairs.key_alias, "key": pairs.key})

    # An acronym is no evidence of its own meaning, so its term is left out of its context.
    own_terms = np.where(readings.is_word, terms.get_indexer(readings.key), -1)
    contexts = _contexts(mentions.context, grouped.ngroup().to_numpy(), own_terms, len(terms))
    cosine = contexts[pairs.row.to_numpy()].multiply(contexts[pairs.row_alias.to_numpy()]).sum(1)

    is_seen = pairs.together.groupby(pairs.key_alias).transform("sum") > 0
    is_likely = (cosine >= _CONTEXT_OTHERWISE) & (pairs.documents > 1) & (pairs.documents_alias > 1)
    evidence = pairs.together.where(is_seen, pairs.documents * is_likely)
    wins = evidence >= _UNAMBIGUOUS * evidence.groupby(pairs.key_alias).transform("sum")
    is_often_seen = pairs.together >= np.maximum(2, pairs.documents_alias / 2)
    fits = (cosine >= _CONTEXT_IF_SEEN_TOGETHER) | is_often_seen
    chosen = pairs[(evidence > 0) & wins & fits]
    return pd.DataFrame({"alias": chosen.key_alias, "key": chosen.key})


def _contexts(
    terms: pd.Series, readings: np.ndarray, left_out: np.ndarray, width: int
) -> sparse.csr_array:
    """Readings × terms, with unit rows: in how many of a reading's documents a term is."""
    rows = np.repeat(readings, terms.map(len) // np.int32().itemsize)
    columns = np.frombuffer(b"".join(terms), np.int32).astype(int)
    kept = columns != left_out[rows]
    counts = (np.ones(kept.sum()), (rows[kept], columns[kept]))
    return unit_rows(sparse.csr_array(counts, shape=(len(left_out), width)))
