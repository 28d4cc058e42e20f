import json

import numpy as np
import pytest
from pyspark.sql import functions as F

from keyx_spark import Extractor, sample
from keyx_spark.cli.main import main
from keyx_spark.errors import DataError
from keyx_spark.model.rows import KeywordRows
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.corpus import read_corpus
from keyx_spark.spark.training import collector
from tests.model.support import RECIPE, SAMPLE, shrink_forests


@pytest.fixture
def corpus(spark):
    return read_corpus(spark, [str(sample.CORPUS)], CorpusSettings(), gold=True)


def written(path, documents):
    lines = [
        json.dumps({"id": i, "text": t, "keyphrases": g}) for i, (t, g) in enumerate(documents)
    ]
    path.write_text("\n".join(lines))
    return str(path)


@pytest.mark.usefixtures("spark")
def test_train_writes_a_model_and_counts_what_it_leaves_out(tmp_path, monkeypatch, capsys):
    shrink_forests(monkeypatch)
    odd = [
        ("No gold.", None),
        ("Empty gold.", []),
        (None, ["no text"]),
        ("Some gold.", [None, "gold"]),
    ]
    path, out = written(tmp_path / "c.jsonl", SAMPLE + odd), str(tmp_path / "model")
    assert main(["train", path, "--out", out, "--no-adapt"]) == 0
    printed = capsys.readouterr().out
    assert "Trained on 36 documents" in printed
    assert "Left out 3 without gold" in printed
    (row,) = Extractor(model=out).extract([SAMPLE[0][0]]).to_pylist()
    assert {phrase["text"].lower() for phrase in row["keyphrases"]} & set(SAMPLE[0][1])


@pytest.mark.usefixtures("spark")
def test_a_model_without_the_cascade_can_be_adapted_in_place(tmp_path, capsys):
    for name, content in RECIPE.model.keyword_classifier.as_model().files.items():
        (tmp_path / name).write_bytes(content)
    flags = ["--model", str(tmp_path), "--no-cascade", "--classifier", "naive-bayes"]
    assert main(["train", str(sample.CORPUS), "--out", str(tmp_path), *flags]) == 0
    assert "--method supervised" in capsys.readouterr().out
    model = Extractor(model=str(tmp_path), method="supervised").recipe.model
    assert model.keyword_classifier.kind == "naive-bayes"


def test_sampling_takes_whole_documents_whatever_the_partitioning(corpus):
    settings = TrainingSettings(max_rows=1000)
    with collector(corpus, settings) as (collect, documents, counts):
        rows = collect(KeywordRows(RECIPE))
    assert 0 < len(documents) == 35 - counts["sampled_out"] < 25
    assert len(rows) <= 1000
    assert set(rows["document"]) == set(documents)
    for document in documents:
        places = rows["place"][rows["document"] == document]
        assert np.array_equal(places, np.arange(len(places)))
    with collector(corpus.repartition(3), settings) as (collect, _, _):
        assert collect(KeywordRows(RECIPE)).tobytes() == rows.tobytes()


def test_a_corpus_without_gold_is_refused(corpus):
    unlabelled = corpus.withColumn("keyphrases", F.lit(None).cast("array<string>"))
    with pytest.raises(DataError, match="None of the 35 documents"):
        collector(unlabelled, TrainingSettings()).__enter__()
