"""Measures the cascade's design on documents that the measured model has not seen.

These train many models, so they run without Spark and on fewer of Krapivin's papers.
"""

import functools
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from keyx_spark import Extractor
from keyx_spark.evaluation.metrics import count_matches, score
from keyx_spark.methods.cascade.columns import RANKER_FEATURES
from keyx_spark.model.adaptation import adapt_cascade
from keyx_spark.model.cascade_training import Collect, fit_cascade
from keyx_spark.model.folder import MANIFEST, Model, bundled_model
from keyx_spark.model.rows import Labelled, in_order
from keyx_spark.model.training import assemble
from keyx_spark.results import REGIONS
from model_building.bundled import BLANK
from model_building.corpora import EVERYDAY, TRAINING, Document, read_documents

SMALL = {
    "duc2001": "duc2001.dev",
    "wikinews-fr": "wikinews-fr.dev",
    "bn-pt": "bn-pt.dev",
    EVERYDAY: EVERYDAY,
}
TEST = ("hulth2003", "semeval2010", "krapivin2009", "kdd", "www", "marujo2012")
PAPERS = 300
FOLDS = 4
Corpora = dict[str, list[Document]]


def cross_validation(folder: Path) -> dict[str, float]:
    """F1@10 on the small training corpora, in 4 folds by document."""
    return {
        name: _f1(documents, rows) for name, (documents, rows) in _cross_validated(folder).items()
    }


def ablation(folder: Path) -> dict[str, dict[str, float]]:
    """F1@10 on held-out halves of the corpora, without each group of features."""
    corpora = {name: documents[:1000] for name, documents in _corpora(folder).items()}
    training = {name: documents[::2] for name, documents in corpora.items()}
    figures = {}
    for group in (None, *sorted(set(RANKER_FEATURES.values()) - {"first stage"})):
        model = _train(training, without=[group] if group else [])
        row = {
            name: _f1(documents[1::2], _label(model, documents[1::2]))
            for name, documents in corpora.items()
        }
        row["mean"] = round(float(np.mean(list(row.values()))), 1)
        figures[f"without {group}" if group else "all"] = row
    return figures


def leave_out(folder: Path) -> dict[str, float]:
    """F1@10 on each small corpus, when training leaves all of them out."""
    corpora = _corpora(folder)
    model = _train({name: documents for name, documents in corpora.items() if name not in SMALL})
    return {
        title: _f1(corpora[name], _label(model, corpora[name])) for name, title in SMALL.items()
    }


def learning_curve(folder: Path) -> dict[str, float]:
    """F1@10 on hulth2003.dev, after adapting a model that never saw Hulth to some of it."""
    start = _train(
        {name: documents for name, documents in _corpora(folder).items() if name != "hulth2003"}
    )
    labelled, unseen = (read_documents(folder, f"hulth2003.{part}") for part in ("train", "dev"))
    figures = {"0": _f1(unseen, _label(start, unseen))}
    for count in (20, 100, 500):
        changed, _ = adapt_cascade(
            _collector({"own": labelled[:count]}), BLANK.with_model(start), 0
        )
        files = {name: data for name, data in start.files.items() if name != MANIFEST} | changed
        figures[str(count)] = _f1(unseen, _label(_model(files), unseen))
    return figures


def calibration(folder: Path) -> dict[str, dict[str, Any]]:
    """How the scores of the first 10 phrases compare with the share of them that is gold."""
    results = dict(_cross_validated(folder))
    for name in TEST:
        documents = read_documents(folder, f"{name}.test")
        results[f"{name}.test"] = documents, _label(bundled_model(), documents)
    return {name: _calibration(*result) for name, result in results.items()}


def _calibration(documents: list[Document], rows: list[list[dict[str, Any]]]) -> dict[str, Any]:
    pairs = [
        (document, phrase) for document, row in zip(documents, rows, strict=True) for phrase in row
    ]
    hits = count_matches(
        [[phrase["text"]] for _, phrase in pairs],
        [document["keyphrases"] for document, _ in pairs],
        [document["language"] for document, _ in pairs],
        k=1,
    )[:, 0]
    scores = np.array([phrase["score"] for _, phrase in pairs])
    regions = np.array([phrase["region"] for _, phrase in pairs])
    gaps = np.bincount((10 * scores).astype(int), scores - hits)
    figures = {
        "mean score": scores.mean(),
        "gold": hits.mean(),
        "error": abs(gaps).sum() / len(hits),
    }
    for region in REGIONS:
        figures[f"{region} share"] = (regions == region).mean()
        figures[f"{region} precision"] = hits[regions == region].sum() / max(
            (regions == region).sum(), 1
        )
    return {name: round(float(value), 2) for name, value in figures.items()}


@functools.cache
def _cross_validated(folder: Path) -> dict[str, tuple[list[Document], list[Any]]]:
    corpora = _corpora(folder)
    results: dict[str, tuple[list[Document], list[Any]]] = {
        title: ([], []) for title in SMALL.values()
    }
    for fold in range(FOLDS):
        others = {
            name: [d for i, d in enumerate(corpora[name]) if i % FOLDS != fold] for name in SMALL
        }
        model = _train(corpora | others)
        for name, title in SMALL.items():
            results[title][0].extend(corpora[name][fold::FOLDS])
            results[title][1].extend(_label(model, corpora[name][fold::FOLDS]))
    return results


@functools.cache
def _corpora(folder: Path) -> Corpora:
    corpora = {name: read_documents(folder, *files) for name, files in TRAINING.items()}
    return corpora | {"krapivin2009": corpora["krapivin2009"][:PAPERS]}


def _collector(corpora: Corpora) -> Collect:
    documents = [document for corpus in corpora.values() for document in corpus]
    labelled = Labelled(
        np.array([document["hash"] for document in documents]),
        np.arange(len(corpora)).repeat([len(corpus) for corpus in corpora.values()]),
        *(
            [document[name] for document in documents]
            for name in ("text", "language", "keyphrases")
        ),
    )
    return lambda job: in_order(job.rows(labelled))


def _train(corpora: Corpora, without: Collection[str] = ()) -> Model:
    return _model(fit_cascade(_collector(corpora), BLANK, 0, without))


def _model(files: dict[str, bytes]) -> Model:
    return assemble(files, np.zeros(0, np.int64), BLANK, "xgboost", {})


def _label(model: Model, documents: list[Document]) -> list[list[dict[str, Any]]]:
    extractor = Extractor.from_recipe(BLANK.with_model(model))
    texts, languages = ([document[name] for document in documents] for name in ("text", "language"))
    return extractor.extract(texts, languages)["keyphrases"].to_pylist()


def _f1(documents: list[Document], rows: list[list[dict[str, Any]]]) -> float:
    gold, languages = (
        [document[name] for document in documents] for name in ("keyphrases", "language")
    )
    texts = [[phrase["text"] for phrase in row] for row in rows]
    return round(score(texts, gold, languages, k=10).f1, 1)
