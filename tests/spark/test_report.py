import json
import re

import pytest

from keyx_spark.cli.main import main
from keyx_spark.report.contents import Failure, Phrase
from keyx_spark.report.index_page import render_report
from keyx_spark.spark.changes import digest
from keyx_spark.spark.publishing import new_run
from keyx_spark.spark.report import gather
from keyx_spark.spark.report_samples import sample_documents
from keyx_spark.spark.runs import Runs, read_index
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


@pytest.mark.integration
def test_the_report_of_a_real_run_marks_its_phrases_and_shows_their_topics(spark, tmp_path):
    corpus, index, graph, out = (
        str(tmp_path / name) for name in ("corpus.jsonl", "index", "graph", "report.html")
    )
    with open(corpus, "w") as file:
        body = "😀😀 Coral reefs suffer from ocean warming. Coral reefs shelter fish."
        body += " Ocean warming harms the fish stocks that feed coastal towns."
        json.dump({"id": 7, "title": "😀 Marine life", "body": body}, file)
    columns = ["--text-col", "body", "--title-col", "title"]
    assert main(["index", corpus, index, *columns, "--method", "textrank"]) == 0
    phrases = read_index(spark, index).first().keyphrases
    first, second = phrases[0].key, "second"
    tables = {
        "phrases": ([("other", [first], 0)], "key string, aliases array<string>, topic int"),
        "related": (
            [(first, second, 0.5), (second, first, 0.5)],
            "key string, related_key string, score double",
        ),
        "topics": (
            [(0, 1, [(first, "one"), (second, "two")]), (1, 1, [])],
            "topic int, documents long, phrases array<struct<key string, label string>>",
        ),
    }
    with new_run(Runs(Storage(spark), graph, "graph")) as draft:
        for name, (rows, schema) in tables.items():
            draft.write(name, spark.createDataFrame(rows, schema).coalesce(1))
        draft.publish({"index_run": "older", "counts": {"topics": 2}}, keep=1)

    assert main(["report", index, "--out", out, "--corpus", corpus, "--graph", graph]) == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    marked = {text.lower() for text in re.findall(r'in the document">(.*?)</mark>', page)}
    assert phrases[0].text.lower() in marked
    assert marked <= {phrase.text.lower() for phrase in phrases}
    rows = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["phrases"]
    assert [row[0] for row in rows if row[-1] == 0] == [first]
    assert page.count("<line ") == 1
    assert "These topics come from another run" in page
