from keyx_spark.cli.main import main
from keyx_spark.report.contents import Failure, Phrase
from keyx_spark.report.index_page import render_report
from keyx_spark.spark.changes import digest
from keyx_spark.spark.report import gather
from keyx_spark.spark.report_samples import sample_documents
from keyx_spark.spark.runs import Runs
from keyx_spark.spark.storage import Storage
from tests.report.support import documents_frame, publish, result


def holding(*phrases, **columns):
    return result(dict.fromkeys(phrases, 0.5), **columns)


def test_health_phrases_and_trends(spark, tmp_path):
    before = {"a": holding("trees", "graphs", "gone"), "b": holding("trees"), "c": holding()}
    now = {
        "a": holding("trees", "Graphs"),
        "b": holding("Trees", "Graphs"),
        "c": holding("trees", "graphs", language="fr"),
        "d": holding("graphs", "fresh"),
        "e": holding(status="error", detail="broken", language=None),
    }
    publish(spark, tmp_path, before)
    run = publish(spark, tmp_path, now, keep=2)
    contents = gather(spark, Runs(Storage(spark), tmp_path), run)

    graphs, fresh = Phrase("graphs", "Graphs", 4, 1), Phrase("fresh", "fresh", 1, 0)
    assert contents.phrases == [graphs, Phrase("trees", "trees", 3, 2), fresh]
    # Trees are in more documents than before, but in a smaller share of them.
    assert (contents.trends.rising, contents.trends.new) == ([graphs], [fresh])
    health = contents.health
    assert health.languages == [("en", 3), ("fr", 1), ("none", 1)]
    assert health.failures == [Failure("error", "broken", 1, "e")]
    assert health.regions == {"positive": 8, "boundary": 0, "negative": 0}
    assert (health.keyphrases, health.distinct_phrases) == (8, 3)


def test_an_emptied_index_whose_earlier_run_was_pruned(spark, tmp_path):
    publish(spark, tmp_path, {"a": holding("trees")})
    run = publish(spark, tmp_path, {})
    page = render_report(gather(spark, Runs(Storage(spark), tmp_path), run))
    assert b"no earlier run to compare with" in page


def test_only_documents_whose_text_is_unchanged_are_sampled(spark):
    def corpus(texts):
        rows = [(id, text.encode(), None) for id, text in texts.items()]
        return spark.createDataFrame(rows, "id string, text binary, language string").coalesce(1)

    texts = {f"en{number}": "trees" for number in range(20)} | {"fr": "trees", "edited": "trees"}
    results = {id: holding("trees", language=id[:2]) for id in texts}
    documents = documents_frame(spark, results).join(corpus(texts).select("id", digest()), "id")
    del texts["en0"]
    samples = sample_documents(documents, corpus(texts | {"edited": "trees!", "added": "trees"}))
    assert (samples.examined, samples.changed) == (21, 1)
    assert [sample.language for sample in samples.shown] == ["en", "fr", "en", "en", "en", "en"]


def test_the_output_must_be_a_page(tmp_path, capsys):
    assert main(["report", "index", "--out", str(tmp_path / "corpus.parquet")]) == 2
    assert ".html" in capsys.readouterr().err
