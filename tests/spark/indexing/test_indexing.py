import os

import pyarrow as pa
import pytest

from keyx_spark.cli.main import main
from keyx_spark.errors import DataError, UsageError
from keyx_spark.results import RESULT_SCHEMA
from keyx_spark.spark import read_index
from keyx_spark.spark.indexing import index_corpus
from keyx_spark.spark.publishing import OvertakenError
from keyx_spark.spark.worker import SharedRecipe
from tests.spark.indexing.support import changes, expected, indexed, texts, work

FIRST = texts(range(10))
slow = pytest.mark.integration  # every run is several Spark jobs, and these need more than one


def test_a_first_run(spark, index):
    assert indexed(index) == expected(FIRST)
    assert changes(index) == [(id, "upsert") for id in FIRST]
    assert work(index) == (10, 10, 0, 0)
    assert read_index(spark, index).columns == list(indexed(index)[0])


def test_a_rerun_extracts_what_changed_and_equals_a_full_run(spark, index, corpus, capsys):
    first_id = os.listdir(index / "runs")[0]
    documents = texts(range(2, 11)) | {5: "Tidal turbines turn tides into power.", 6: None}
    assert main(["index", str(corpus(documents, pa.int32())), str(index)]) == 0
    assert indexed(index) == expected(documents)
    assert changes(index) == [(0, "delete"), (1, "delete"), *((id, "upsert") for id in (5, 6, 10))]
    assert work(index) == (9, 3, 6, 2)
    assert "9 (8 ok, 1 empty)" in capsys.readouterr().out
    assert len(read_index(spark, index, run=first_id).collect()) == 10


def test_a_rerun_on_the_same_input_extracts_nothing(spark, index, corpus):
    index_corpus(spark, corpus(FIRST), index, {"keep_runs": 1})
    assert indexed(index) == expected(FIRST)
    assert (work(index), changes(index)) == ((10, 0, 10, 0), [])
    assert len(os.listdir(index / "runs")) == 1


def test_new_settings_extract_everything_and_say_why(spark, index, corpus):
    with pytest.raises(UsageError, match="whole corpus"):
        index_corpus(spark, corpus(FIRST), index, {"top_k": 2, "update": True})
    messages = []
    index_corpus(spark, corpus(FIRST), index, {"top_k": 2}, messages.append)
    assert "the settings changed (top_k from 10 to 2)" in messages[0]
    assert indexed(index) == expected(FIRST, top_k=2)
    assert work(index) == (10, 10, 0, 0)


def test_an_update_keeps_the_rest(spark, index, corpus, tmp_path):
    gone = tmp_path / "gone.txt"
    gone.write_bytes(b"\xef\xbb\xbf0\r\n 1 \r\n\r\n1\r\n99\r\n")
    news = texts([3, 20]) | {4: "Tidal turbines turn tides into power."}
    index_corpus(spark, corpus(news), index, {"update": True, "delete": gone})
    assert indexed(index) == expected(texts(range(2, 10)) | news)
    assert changes(index) == [(0, "delete"), (1, "delete"), (4, "upsert"), (20, "upsert")]
    assert work(index) == (9, 2, 7, 2)


@slow
def test_an_update_that_only_deletes(spark, index, corpus):
    assert main(["index", str(index), "--update", "--delete", str(corpus({7: ""}))]) == 0
    assert indexed(index) == expected({id: text for id, text in FIRST.items() if id != 7})


@slow
@pytest.mark.parametrize(("listed", "message"), [("id\n1", "lists 'id'"), ("20", "both in the")])
def test_unusable_deletions_are_refused(spark, index, corpus, tmp_path, listed, message):
    (tmp_path / "gone").write_text(listed)
    values = {"update": True, "delete": tmp_path / "gone"}
    with pytest.raises(DataError, match=message):
        index_corpus(spark, corpus(texts([20])), index, values)


def test_removing_most_of_the_index_is_refused(spark, index, corpus, capsys):
    assert main(["index", str(corpus(texts(range(4)))), str(index)]) == 3
    assert "6 of the index's 10" in capsys.readouterr().err
    assert work(index) == (10, 10, 0, 0)
    assert len(os.listdir(index / "runs")) == 1


@slow
def test_an_index_can_be_emptied_and_filled_again(spark, index, corpus):
    index_corpus(spark, corpus({}), index, {"confirm_deletes": True})
    assert (work(index), indexed(index)) == ((0, 0, 0, 10), [])
    index_corpus(spark, corpus(FIRST), index)
    assert indexed(index) == expected(FIRST)


def test_bad_ids_publish_nothing(spark, index, corpus, tmp_path):
    twice = [corpus(FIRST), corpus(texts([3]), name="more")]
    with pytest.raises(DataError, match="repeated: '3'"):
        index_corpus(spark, twice, tmp_path / "new")
    assert not (tmp_path / "new").exists()
    with pytest.raises(DataError, match="type string"):
        index_corpus(spark, corpus({"a": "text"}, pa.string()), index)


@slow
def test_a_null_id_publishes_nothing(spark, index, corpus):
    with pytest.raises(DataError, match="null"):
        index_corpus(spark, corpus(FIRST | {None: "text"}), index)


@slow
def test_failures_are_limited_and_tried_again(spark, index, corpus, monkeypatch):
    class Failing(SharedRecipe):
        """On the workers, the documents from 10 on end in error."""

        def extractor(self):
            return self

        def extract(self, documents, languages):
            rows = SharedRecipe.extractor(self).extract(documents, languages).to_pylist()
            for row, text in zip(rows, documents, strict=True):
                if not text.startswith(b". ", len("Report 1")):
                    row.update(status="error", detail="Out of luck.", keywords=[], keyphrases=[])
            return pa.Table.from_pylist(rows, RESULT_SCHEMA)

    documents = texts(range(13))
    source = corpus(documents)
    with monkeypatch.context() as patch:
        patch.setattr("keyx_spark.spark.extraction.SharedRecipe", Failing)
        with pytest.raises(DataError, match=r"3 of 13 documents ended in error.*Out of luck"):
            index_corpus(spark, source, index)
        assert work(index) == (10, 10, 0, 0)
        run = index_corpus(spark, source, index, {"max_failed": 0.5})
        assert run.manifest["counts"]["error"] == 3
    index_corpus(spark, source, index)
    assert work(index) == (13, 3, 10, 0)
    assert indexed(index) == expected(documents)


@slow
def test_one_row_group_goes_to_every_core(spark, corpus, tmp_path):
    documents = texts(range(1000))
    index_corpus(spark, corpus(documents), tmp_path / "index")
    assert indexed(tmp_path / "index") == expected(documents)
    files = list((tmp_path / "index" / "latest" / "documents").glob("*.parquet"))
    assert len(files) == spark.sparkContext.defaultParallelism


@slow
@pytest.mark.parametrize("update", [True, False])
def test_overlapping_runs_lose_no_documents(spark, index, corpus, update):
    rivals = [corpus(texts([30]), name="rival")]

    def overtake(_):
        if rivals:
            index_corpus(spark, rivals.pop(), index, {"update": True, "keep_runs": 1})

    def run():
        index_corpus(spark, corpus(FIRST | texts([20])), index, {"update": update}, overtake)

    if update:
        run()
    else:
        with pytest.raises(OvertakenError):
            run()
    assert indexed(index) == expected(FIRST | texts([20, 30] if update else [30]))
