import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import SQLTransformer

from keyx_spark import DataError, Extractor, UsageError, sample
from keyx_spark.results import RESULT_SCHEMA
from keyx_spark.spark import KeyphraseExtractor, KeyphraseModel, extract, register_sql

DOCUMENTS = sample.documents()
TEXTS = [document["text"] for document in DOCUMENTS]


@pytest.fixture
def corpus(spark, tmp_path):
    """The sample as a DataFrame. No test may change a setting of the caller's session."""
    (tmp_path / "corpus").mkdir()
    pq.write_table(pa.Table.from_pylist(DOCUMENTS), tmp_path / "corpus/sample.parquet")
    before = spark.sql("set").collect()
    yield spark.read.parquet(str(tmp_path / "corpus"))
    assert spark.sql("set").collect() == before


def results(df):
    rows = {row.id: row.asDict(recursive=True) for row in df.collect()}
    return [{name: rows[d["id"]][name] for name in RESULT_SCHEMA.names} for d in DOCUMENTS]


def test_a_saved_model_keeps_its_word_lists(corpus, tmp_path):
    blocked = tmp_path / "blocked.txt"
    blocked.write_text("battery storage\npower grid\n")
    expected = Extractor(top_k=3, blocked=blocked).extract(TEXTS).to_pylist()
    assert expected != Extractor(top_k=3).extract(TEXTS).to_pylist()
    path = str(tmp_path / "stage")
    KeyphraseModel(text_col="body", blocked=blocked).save(path)
    blocked.unlink()

    loaded = KeyphraseModel.load(path)
    shutil.rmtree(path)
    labelled = loaded.transform(corpus.withColumnRenamed("text", "body"), {loaded.top_k: 3})
    assert results(labelled) == expected
    assert not loaded.isSet("top_k")


@pytest.mark.integration
def test_a_pipeline_is_saved_fitted_saved_and_loaded(corpus, tmp_path):
    rename = SQLTransformer(statement="select id, text as body, keyphrases as gold from __THIS__")
    estimator = KeyphraseExtractor(text_col="body", keyphrases_col="gold", top_k=4, adapt=False)
    Pipeline(stages=[rename, estimator]).save(str(tmp_path / "unfitted"))
    Pipeline.load(str(tmp_path / "unfitted")).fit(corpus).save(str(tmp_path / "fitted"))

    [folder] = (tmp_path / "fitted").glob("stages/*/model")
    expected = Extractor(model=folder, top_k=4).extract(TEXTS).to_pylist()
    assert results(PipelineModel.load(str(tmp_path / "fitted")).transform(corpus)) == expected
    assert expected != Extractor(top_k=4).extract(TEXTS).to_pylist()

    (folder / "keywords.json").write_text("{}")
    with pytest.raises(DataError, match="damaged"):
        PipelineModel.load(str(tmp_path / "fitted"))


def test_bad_settings_and_missing_gold_are_refused(corpus):
    with pytest.raises(UsageError, match="Did you mean top_k"):
        KeyphraseModel(topK=3)
    with pytest.raises(UsageError, match="at least 1"):
        KeyphraseExtractor().setParams(top_k=0)
    with pytest.raises(DataError, match="no column 'keyphrases'"):
        KeyphraseExtractor().fit(corpus.drop("keyphrases"))


def test_the_sql_function_equals_the_extractor(spark, corpus):
    register_sql(spark, top_k=3)
    extractor = Extractor(top_k=3)
    labelled = corpus.selectExpr("id", "keyx_extract(text) as result").select("id", "result.*")
    assert results(labelled) == extractor.extract(TEXTS).to_pylist()

    rows = "values (binary('Le réseau électrique'), 'fr'), (null, null), (X'63616665FF', 'en')"
    answer = spark.sql(f"select keyx_extract(col1, col2) from ({rows})").collect()
    expected = extractor.extract(["Le réseau électrique", None, b"cafe\xff"], ["fr", None, "en"])
    assert [row[0].asDict(recursive=True) for row in answer] == expected.to_pylist()


def test_a_restarted_stream_labels_each_document_once(spark, corpus, tmp_path):
    (tmp_path / "incoming").mkdir()
    stream = spark.readStream.schema(corpus.schema).parquet(str(tmp_path / "incoming"))
    writer = extract(stream, top_k=3).writeStream.trigger(availableNow=True)
    for day, documents in enumerate((DOCUMENTS[:20], DOCUMENTS[20:])):
        pq.write_table(pa.Table.from_pylist(documents), tmp_path / f"incoming/{day}.parquet")
        query = writer.start(str(tmp_path / "out"), checkpointLocation=str(tmp_path / "state"))
        query.awaitTermination()
    labelled = spark.read.parquet(str(tmp_path / "out"))
    assert labelled.count() == len(DOCUMENTS)
    assert results(labelled) == Extractor(top_k=3).extract(TEXTS).to_pylist()
