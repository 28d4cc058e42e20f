"""`keyx evaluate` from end to end, against `Extractor` and the plain scorer."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from keyx_spark import Extractor, sample
from keyx_spark.cli.main import main
from keyx_spark.evaluation.metrics import ranked_texts, score
from keyx_spark.evaluation.systems import System
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.corpus import read_corpus
from keyx_spark.spark.evaluation_models import assign_folds, count_seen, overlap_notes, train_folds

pytestmark = pytest.mark.usefixtures("spark")

DOCUMENTS = sample.documents()
TEXTS, GOLD = ([each[name] for each in DOCUMENTS] for name in ("text", "keyphrases"))


def write(path, **columns):
    pq.write_table(pa.table(columns), path)
    return str(path)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The sample with numbers as ids, and one document that nobody labelled."""
    path = tmp_path_factory.mktemp("gold") / "gold.parquet"
    ids = range(len(TEXTS) + 1)
    return write(path, id=ids, text=[*TEXTS, "No gold."], keyphrases=[*GOLD, None])


def figure(system, match, k):
    wanted = {"match": match, "k": k, "gold": "all", "average": "document"}
    (found,) = [each for each in system["scores"] if wanted.items() <= each.items()]
    return found["precision"], found["recall"], found["f1"]


def test_methods_sweeps_and_predictions_score_as_they_do_alone(corpus, tmp_path, capsys):
    theirs = [phrases[:2] for phrases in GOLD[1:]]
    predictions = write(
        tmp_path / "theirs.parquet",
        id=[*map(str, range(1, len(GOLD))), "stranger"],
        keyphrases=[[{"text": text, "score": 1.0} for text in each] for each in [*theirs, ["x"]]],
    )
    page, figures = tmp_path / "page.html", tmp_path / "figures.json"
    flags = ["--method=cascade", "--method=three-way", "--thresholds=0.1,0.4", "--samples=1000"]
    outputs = ["--out", str(page), "--out", str(figures)]
    assert main(["evaluate", corpus, *flags, "--predictions", predictions, *outputs]) == 0

    summary = json.loads(figures.read_text())
    *extracted, ready = summary["systems"]
    variants = [(method, th) for method in ("cascade", "three-way") for th in (0.1, 0.4)]
    for system, (method, threshold) in zip(extracted, variants, strict=True):
        assert system["name"] == f"{method}, Th {threshold}"
        results = Extractor(method=method, threshold=threshold).extract(TEXTS)
        languages = results["language"].to_pylist()
        expected = score(ranked_texts(results), GOLD, languages, k=10)
        assert figure(system, "phrases", 10) == pytest.approx(expected)
        expected = score(ranked_texts(results, "keywords"), GOLD, languages, match="words")
        assert figure(system, "keywords", None) == pytest.approx(expected)
    assert figure(ready, "phrases", 5) == pytest.approx(
        score([None, *theirs], GOLD, languages, k=5)
    )
    assert ready["statuses"] == {"missing": 1, "ok": len(theirs)}
    assert len(summary["feature_densities"]) == 6
    assert b"Worst documents" in page.read_bytes()
    printed = capsys.readouterr().out
    assert f"{ready['f1']:.1f}" in printed
    assert "no gold list are left out: 1." in printed
    assert "ids that the corpus lacks: 1 " in printed


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"id": ["x"], "keyphrases": [["a"]]}, "No id of the predictions"),
        pytest.param(
            {"id": [1, 1], "keyphrases": [["a"], ["b"]]},
            "Ids are repeated",
            marks=pytest.mark.integration,
        ),
        ({"id": [1], "keywords": [["a"]]}, "--match keywords"),
        ({"id": [1], "keyphrases": [[{"phrase": "a"}]]}, "Rename the phrase's field"),
    ],
)
def test_unusable_predictions_are_refused(corpus, tmp_path, capsys, columns, message):
    predictions = write(tmp_path / "theirs.parquet", **columns)
    assert main(["evaluate", corpus, "--predictions", predictions]) == 3
    assert message in capsys.readouterr().err


@pytest.mark.integration
def test_an_index_and_a_csv_file_score_like_the_method_that_wrote_them(corpus, tmp_path, capsys):
    index, table = str(tmp_path / "index"), tmp_path / "theirs.csv"
    assert main(["index", corpus, index]) == 0
    lists = ranked_texts(Extractor().extract(TEXTS))
    rows = [f'{number},"{"; ".join(texts)}"\n' for number, texts in enumerate(lists)]
    table.write_text("".join(["ID,Keyphrases\n", *rows]), encoding="utf-8")
    capsys.readouterr()
    flags = ["--predictions", index, "--predictions", str(table), "--samples=1000", "--json"]
    assert main(["evaluate", corpus, "--method", "cascade", *flags]) == 0
    direct, *ready = json.loads(capsys.readouterr().out)["systems"]
    assert [system["f1"] for system in ready] == [direct["f1"]] * 2
    assert [system["against_best"]["p"] for system in ready] == [1, 1]
    assert figure(ready[0], "keywords", None) == figure(direct, "keywords", None)


def test_predictions_are_scored_against_gold_without_texts(tmp_path, capsys):
    gold = write(tmp_path / "gold.parquet", id=[1], text=[""], keyphrases=[["graphs", "trees"]])
    predictions = write(tmp_path / "theirs.parquet", id=[1], keyphrases=[["graphs", "roots"]])
    assert main(["evaluate", gold, "--predictions", predictions, "--k=2", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["systems"][0]["f1"], summary["feature_densities"]) == (50, [])


def test_folds_without_cross_validation_are_refused(corpus, capsys):
    assert main(["evaluate", corpus, "--folds", "5"]) == 2
    assert "--folds takes effect only with --cross-validate" in capsys.readouterr().err


def test_no_file_but_an_evaluation_is_replaced(corpus, tmp_path, capsys):
    precious = tmp_path / "corpus.json"
    precious.write_text('[{"id": 1}]')
    assert main(["evaluate", corpus, "--out", str(precious)]) == 2
    assert "is no evaluation" in capsys.readouterr().err
    assert precious.read_text() == '[{"id": 1}]'


@pytest.mark.integration
def test_no_fold_is_scored_by_a_model_that_saw_it(spark, corpus):
    labelled = read_corpus(spark, corpus, CorpusSettings(), gold=True).dropna(subset="keyphrases")
    settings = ExtractionSettings(method="supervised")
    folded, fixed = System("folded", settings, "naive-bayes"), System("fixed", settings)
    # The model to start from is said to know these documents, so it must not be adapted.
    by_fold = train_folds(labelled, {folded: 1}, 2, TrainingSettings())
    rows = assign_folds(labelled, 2, 0).selectExpr("fold", "xxhash64(text)").collect()
    for fold, models in by_fold.items():
        others = sorted(digest for own, digest in rows if own != fold)
        assert np.array_equal(models[folded].trained_on, others)

    seen = count_seen(labelled, {fixed: by_fold[0][folded]})
    assert seen == {fixed: sum(fold != 0 for fold, _ in rows)}
    (note,) = overlap_notes(seen, TrainingSettings())
    assert f"fixed was trained on {seen[fixed]} of these documents" in note


@pytest.mark.integration
def test_cross_validation_compares_classifiers(corpus, capsys):
    flags = "--methods supervised,degext --classifier xgboost --classifier naive-bayes"
    flags += " --cross-validate --folds 2 --no-adapt --match keywords --samples 1000 --json"
    assert main(["evaluate", corpus, *flags.split()]) == 0
    systems = json.loads(capsys.readouterr().out)["systems"]
    assert [system["name"] for system in systems] == [
        "supervised, xgboost, 2-fold",
        "supervised, naive-bayes, 2-fold",
        "degext",
    ]
    assert all(system["statuses"] == {"ok": len(TEXTS)} for system in systems)
    assert len({system["f1"] for system in systems} - {0}) == 3
