"""Precision, recall and F1 of ranked lists against gold keyphrases, in percent.

Everything derives from counts: one row (hits, predicted, gold) per document.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from keyx_spark.evaluation.matching import Stems, occurring, stems, words_of

Match = Literal["phrases", "words"]
HITS, PREDICTED, GOLD = range(3)


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float


class Gold:
    """One document's gold, as distinct stemmed phrases and as distinct stemmed words."""

    def __init__(self, phrases: Iterable[str], language: str, text: str | None = None) -> None:
        """With a text, `present=True` selects the gold that occurs in it."""
        whole = {stems(phrase, language) for phrase in phrases}
        self._all = {"phrases": whole, "words": words_of(whole)}
        self._found = occurring(whole | self._all["words"], text, language) if text else set()

    def items(self, match: Match, present: bool = False) -> set[Stems]:
        return self._all[match] & self._found if present else self._all[match]

    def count(
        self, ranked: Sequence[Stems], k: int | None, match: Match, present: bool = False
    ) -> tuple[int, int, int]:
        """(hits, predicted, gold) for the first k of a list, or for all of it.

        Exact phrases at k count k predictions, so a short list or a repeat gains nothing.
        """
        gold, found = self.items(match, present), set(ranked[:k])
        if match == "words":
            found = words_of(found)
        return len(gold & found), k if k and match == "phrases" else len(found), len(gold)


def ratios(counts: np.ndarray) -> np.ndarray:
    """Counts (..., 3) to precision, recall and F1 (..., 3). No hit gives zeros."""
    hits, predicted, gold = np.moveaxis(counts, -1, 0)
    wholes = np.stack([predicted, gold, (predicted + gold) / 2], axis=-1)
    return 100 * hits[..., None] / np.where(wholes > 0, wholes, 1)


def average(counts: np.ndarray, pooled: bool = False) -> Scores:
    """The mean of the documents' scores or, pooled, the scores of their summed counts."""
    if pooled or not len(counts):
        return Scores(*ratios(counts.sum(axis=0)).tolist())
    return Scores(*ratios(counts).mean(axis=0).tolist())


def count_matches(
    predicted: Sequence[Sequence[str] | None],
    gold: Sequence[Sequence[str]],
    languages: str | Sequence[str] = "en",
    *,
    k: int | None = None,
    match: Match = "phrases",
) -> np.ndarray:
    """Counts (documents, 3) of one ranked list per document. None is an empty list."""
    if isinstance(languages, str):
        languages = [languages] * len(gold)
    rows = [
        Gold(phrases, language).count([stems(text, language) for text in ranked or ()], k, match)
        for ranked, phrases, language in zip(predicted, gold, languages, strict=True)
    ]
    return np.array(rows, dtype=np.int64).reshape(-1, 3)


def score(
    predicted: Sequence[Sequence[str] | None],
    gold: Sequence[Sequence[str]],
    languages: str | Sequence[str] = "en",
    *,
    k: int | None = None,
    match: Match = "phrases",
    pooled: bool = False,
) -> Scores:
    """Scores of one ranked list per document, by exact stemmed phrase or by word overlap."""
    return average(count_matches(predicted, gold, languages, k=k, match=match), pooled)


def ranked_texts(results: pa.Table, column: str = "keyphrases") -> list[list[str]]:
    """The texts in the `keyphrases` or `keywords` column of an extractor's results."""
    lists = results[column].cast(pa.list_(pa.struct([("text", pa.string())])))
    return [[item["text"] for item in items or ()] for items in lists.to_pylist()]
