"""Tables 2 to 11 of Duari and Bhatnagar. Each document's features are computed once."""

import functools
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from keyx_spark import Extractor
from keyx_spark.evaluation.cross_validation import cross_validate
from keyx_spark.evaluation.metrics import average, count_matches, ranked_texts, score
from keyx_spark.evaluation.significance import Figures, bootstrap, format_p
from keyx_spark.model.folder import Model
from keyx_spark.model.keyword_classifier import balance, fit_balanced, fit_keyword_classifier
from keyx_spark.model.rows import KeywordRows, Labelled
from reproduction import published
from reproduction.corpora import read_corpora
from reproduction.markdown import table, triple

SEED = 0
SAMPLES = 1_000_000
EVERY_WORD = 10_000


def training_rows(folder: Path) -> np.ndarray:
    """The labelled candidates of the Hulth and SemEval training sets."""
    _, texts, languages, gold = read_corpora(folder, "hulth2003.train", "semeval2010.train")
    numbers = np.arange(len(texts))
    labelled = Labelled(numbers, np.zeros_like(numbers), texts, languages, gold)
    return KeywordRows(Extractor(method="supervised").recipe).rows(labelled)


def train(rows: np.ndarray, name: str) -> Model:
    kind = published.CLASSIFIERS[name]
    return fit_keyword_classifier(rows["features"], rows["label"], kind, SEED).as_model()


def cross_validation_table(rows: np.ndarray) -> str:
    features, labels = balance(rows["features"], rows["label"].astype(np.int64), SEED)
    lines = []
    for name, kind in published.CLASSIFIERS.items():
        plain = functools.partial(fit_balanced, classifier=kind, seed=SEED)
        balancing = functools.partial(fit_keyword_classifier, classifier=kind, seed=SEED)
        scores = (
            published.CROSS_VALIDATED[name],
            cross_validate(features, labels, np.arange(len(labels)), plain),
            cross_validate(rows["features"], rows["label"], rows["document"], balancing),
        )
        lines.append([name, *map(triple, scores)])
    header = ["classifier", "published", "keyx, SMOTE before the split", "keyx, folds by document"]
    return table("Table 2: 10-fold cross-validation", header, lines)


class Tested:
    """Each classifier's results on one test set."""

    def __init__(self, folder: Path, name: str, models: Mapping[str, Model]) -> None:
        self._corpus = corpus = read_corpora(folder, f"{name}.test")
        extractor = Extractor(method="supervised", top_words=EVERY_WORD, top_k=30)
        variants = [{"model": model} for model in models.values()]
        results = extractor.sweep(corpus.texts, corpus.languages, variants)
        self._results = dict(zip(models, results, strict=True))

    def keywords(self, classifier: str) -> tuple[float, float, float]:
        found = ranked_texts(self._results[classifier], "keywords")
        return score(found, self._corpus.gold, self._corpus.languages, match="words")

    def keyphrases(self, classifier: str, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Counts by word overlap, and by exact phrase."""
        lists = ranked_texts(self._results[classifier]), self._corpus.gold, self._corpus.languages
        return count_matches(*lists, k=k, match="words"), count_matches(*lists, k=k)


def held_out_tables(folder: Path, models: Mapping[str, Model]) -> Iterator[str]:
    tested = {name: Tested(folder, name, models) for name in published.BOOTSTRAP}
    yield table(
        "Tables 3 to 5: all accepted keywords, by word overlap",
        ["table", "corpus", "classifier", "published", "keyx"],
        (
            [number, corpus, name, triple(figures), triple(tested[corpus].keywords(name))]
            for (number, corpus, name), figures in published.KEYWORDS.items()
        ),
    )
    yield table(
        "Tables 6 to 10: the top k keyphrases",
        ["table", "corpus", "classifier", "published", "keyx, word overlap", "keyx, exact phrases"],
        (
            [number, corpus, f"{name}@{k}", triple(figures)]
            + [triple(average(counts)) for counts in tested[corpus].keyphrases(name, k)]
            for (number, corpus, name, k), figures in published.KEYPHRASES.items()
        ),
    )
    yield table(
        "Table 11: XGB's F1 on a million bootstrap samples",
        ["corpus", "k", "published", "keyx, word overlap", "rival", "p, words", "p, exact phrases"],
        (_bootstrap_row(corpus, results) for corpus, results in tested.items()),
    )


def _bootstrap_row(corpus: str, results: Tested) -> list[object]:
    k, mean, deviation, rival, rival_f1 = published.BOOTSTRAP[corpus]
    counts = np.stack(results.keyphrases("XGB", k), axis=1)
    figures = Figures.f1(counts, np.ones(counts.shape[:2], bool), pooled=False)
    ours = bootstrap(figures, SAMPLES, SEED, baseline=rival_f1)
    return [
        corpus,
        k,
        f"{mean:.2f} ± {deviation:.2f}",
        f"{ours.mean[0]:.2f} ± {ours.deviation[0]:.2f}",
        f"{rival} {rival_f1:.1f}",
        *(format_p(p, SAMPLES) for p in ours.p_baseline),
    ]
