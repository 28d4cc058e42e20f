import pandas as pd
import pyarrow as pa
import pytest
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import _create_converter_from_pandas

from keyx_spark.errors import DataError, UsageError
from keyx_spark.extractor import Extractor
from keyx_spark.recipe import Recipe
from keyx_spark.results import MAX_DOCUMENT_BYTES, RESULT_SCHEMA
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.spark import extract
from keyx_spark.spark.extraction import BATCH_BYTES, RESULT_FIELDS, bound_batches, label
from keyx_spark.spark.worker import as_series
from tests.spark.indexing.support import SAMPLE, by_id, expected, texts, write_corpus

BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"


def rows(df):
    return by_id(row.asDict(recursive=True) for row in df.collect())


@pytest.fixture
def small_batches(spark):
    before = spark.conf.get(BATCH_ROWS)
    spark.conf.set(BATCH_ROWS, 3)
    yield
    spark.conf.set(BATCH_ROWS, before)


def test_rows_equal_the_extractors_whatever_the_partitions_and_batches(spark, small_batches):
    documents = [*(text.encode() for text in SAMPLE), None, b"", b"?!", b"caf\xe9 solar panels"]
    languages = [["fr", None, "EN"][i % 3] for i in range(len(documents))]
    data = [(i, *pair) for i, pair in enumerate(zip(documents, languages, strict=True))]
    df = spark.createDataFrame(data, "id int, body binary, language string").repartition(3)
    df = df.withColumn("body", F.col("body").cast("string"))  # one is not valid UTF-8
    settings = dict(spark.sql("set").collect())

    found = rows(extract(df, text_col="body", top_k=3).drop("body"))
    results = Extractor(top_k=3).extract(documents, languages).to_pylist()
    assert found == [{"id": i} | result for i, result in enumerate(results)]
    assert dict(spark.sql("set").collect()) == settings


def test_the_callers_columns_stay(spark):
    data = [(2**53 + 1, SAMPLE[0], ["gold"], "draft"), (None, SAMPLE[1], None, None)]
    df = spark.createDataFrame(
        data, "id long, text string, keyphrases array<string>, Status string"
    )
    result = extract(df.coalesce(1))
    kept = ["id", "text", "input_keyphrases", "input_Status"]
    assert result.columns == [*kept, *RESULT_SCHEMA.names]
    assert [tuple(row) for row in result.select(kept).collect()] == data


def test_mistakes_are_reported_before_any_job(spark):
    df = spark.createDataFrame([], "body string")
    with pytest.raises(DataError, match="body"):
        extract(df)
    with pytest.raises(UsageError, match="top_k"):
        extract(df, "body", topk=3)


def test_a_stream(spark, tmp_path):
    documents = texts(range(4))
    write_corpus(tmp_path / "first.parquet", documents)
    stream = extract(spark.readStream.schema("id long, text string").parquet(str(tmp_path)))
    writer = stream.drop("text").writeStream.format("memory").queryName("labelled_stream")
    writer.trigger(availableNow=True).start().awaitTermination()
    assert rows(spark.table("labelled_stream")) == expected(documents)


def test_a_document_over_the_limit_gets_the_extractors_row(spark):
    size = MAX_DOCUMENT_BYTES + 1
    df = spark.range(2, numPartitions=1).withColumn("text", F.expr(f"repeat('a', id * {size})"))
    found = rows(label(df, Recipe.load(ExtractionSettings())))
    assert [row["status"] for row in found] == ["empty", "too_large"]
    assert found == expected({0: "", 1: "a" * size})


def test_batches_are_bounded_in_bytes(spark):
    def measure(batches):
        for batch in batches:
            yield pd.DataFrame({"bytes": [sum(map(len, batch["text"].dropna()))]})

    size = 2**20
    text = F.expr(f"binary(repeat(string(id % 10), {size}))").alias("text")
    batches = bound_batches(spark.range(30, numPartitions=1).select(text))
    sizes = [row.bytes for row in batches.mapInPandas(measure, "bytes long").collect()]
    assert sum(sizes) == 30 * size
    assert BATCH_BYTES / 2 < max(sizes) <= BATCH_BYTES + size


def test_spark_takes_result_lists_back_without_copying_them():
    series = as_series(Extractor().extract(SAMPLE[:2])["keyphrases"])
    convert = _create_converter_from_pandas(RESULT_FIELDS[-1].dataType, timezone="UTC")
    given, taken = pa.array(series), pa.array(convert(series))
    assert taken.buffers()[-1].address == given.buffers()[-1].address
