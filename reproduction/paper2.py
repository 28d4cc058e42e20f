"""Tables 3 to 5 of Chen, Miao and Zhang. Their "keyphrases" are stemmed words, scored pooled."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from keyx_spark import Extractor
from keyx_spark.evaluation.metrics import average, count_matches, ranked_texts
from reproduction import published
from reproduction.corpora import read_corpora
from reproduction.markdown import table, triple


def word_counts(folder: Path, name: str, variants: list[dict[str, object]]) -> list[np.ndarray]:
    """Each variant's counts on a test set, with as many words as the paper takes."""
    corpus = read_corpora(folder, f"{name}.test")
    _, words, threshold = published.THREE_WAY_SETTINGS[name]
    extractor = Extractor(method="three-way", top_words=words, threshold=threshold)
    return [
        count_matches(ranked_texts(found, "keywords"), corpus.gold, corpus.languages, match="words")
        for found in extractor.sweep(corpus.texts, corpus.languages, variants)
    ]


def tables(folder: Path) -> Iterator[str]:
    compared: dict[str, list[str]] = {method: [] for method in published.METHODS}
    for column, (name, thresholds) in enumerate(published.THRESHOLDS.items()):
        variants: list[dict[str, object]] = [{"threshold": value} for value in thresholds]
        counts = word_counts(folder, name, variants + [{"method": each} for each in compared])
        number, words, _ = published.THREE_WAY_SETTINGS[name]
        yield table(
            f"Table {number}: three-way on {name}, {words} words",
            ["Th", "published", "keyx, pooled", "keyx, averaged by document"],
            (
                [value, *map(triple, [figures, average(ours, pooled=True), average(ours)])]
                for (value, figures), ours in zip(thresholds.items(), counts, strict=False)
            ),
        )
        for method, ours in zip(compared, counts[len(thresholds) :], strict=True):
            figures = published.METHODS[method][column], average(ours, pooled=True).f1
            compared[method] += [f"{f1:.1f}" for f1 in figures]
    yield table(
        "Table 5: pooled F1 of each method",
        [
            "method",
            *(f"{name}, {by}" for name in published.THRESHOLDS for by in ("published", "keyx")),
        ],
        ([method, *figures] for method, figures in compared.items()),
    )
