"""The whole job, with the real jar, against plain Python and networkx."""

import itertools
import math
from collections import Counter, defaultdict

import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql.pandas.types import from_arrow_schema

from keyx_spark.cli.main import main
from keyx_spark.results import RESULT_SCHEMA
from keyx_spark.settings.graph import GraphSettings
from keyx_spark.spark.phrase_graph import acronyms, job, vocabulary
from keyx_spark.spark.publishing import new_run
from keyx_spark.spark.runs import Runs
from keyx_spark.spark.storage import Storage

pytestmark = pytest.mark.integration

TABLES = ("phrases", "related", "topics", "document_topics")
ALIASES = {"svm": "support vector machin", "fbi": "feder bureau of investig"}
SVM = ("support vector machin", "support vector machines")
# The subject, how many of its documents, their further keyphrases and keywords.
ADDITIONS = [
    (0, 4, [SVM], ["SVM"]),
    (0, 1, [("support vector machin", "Support Vector Machine"), ("svm", "SVMs")], []),
    (0, 2, [("svm", "SVM")], []),
    (0, 3, [("machin learn", "machine learning")], ["ML"]),
    (1, 3, [("maximum likelihood", "maximum likelihood")], ["ML"]),
    (1, 3, [("ml", "ML")], []),
    (2, 3, [("feder bureau of investig", "Federal Bureau of Investigation")], ["FBI"]),
    (2, 1, [("fbi", "F.B.I.")], []),
]
SETTINGS = GraphSettings(neighbours=4, topic_sample=100)


@pytest.fixture(scope="module")
def corpus(planted):
    rows = planted([60, 50, 40])
    for row in rows:
        row["phrases"] = [(key, key) for key in row["keys"]] + [("studi", "study")]
    unused = [iter([row for row in rows if row["subject"] == subject]) for subject in range(3)]
    for subject, count, phrases, words in ADDITIONS:
        for row in itertools.islice(unused[subject], count):
            row["phrases"] += phrases
            row["words"] += words
    rows.append(
        {"subject": None, "language": "fr", "words": [], "phrases": [("fromag", "fromage")]}
    )
    rows.append({"subject": None, "language": None, "words": [], "phrases": []})
    return rows


def write_index(spark, path, rows, partitions=1):
    documents = [
        (
            2**40 + row["id"],
            "ok",
            None,
            row["language"],
            [(word, 0.5) for word in row["words"]],
            [(text, key, 0.5, None, 1, 0, 1) for key, text in row["phrases"]],
        )
        for row in rows
    ]
    schema = from_arrow_schema(RESULT_SCHEMA.insert(0, pa.field("id", pa.int64())))
    table = spark.createDataFrame(documents, schema)
    with new_run(Runs(Storage(spark), path)) as draft:
        draft.write("documents", table.repartition(partitions))
        draft.publish({"counts": {"documents": len(rows)}}, keep=1)
    return path


def read_tables(out):
    return {
        name: sorted(pq.read_table(out / "latest" / name).to_pylist(), key=repr) for name in TABLES
    }


def numbered(rows):
    return [row | {"id": number} for number, row in enumerate(rows)]


@pytest.fixture(scope="module")
def built(spark, corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    index = write_index(spark, folder / "index", numbered(corpus))
    run = job.build_graph(spark, index, folder / "out", SETTINGS)
    return run, read_tables(folder / "out"), folder / "out"


@pytest.fixture(scope="module")
def tables(built):
    return built[1]


@pytest.fixture(scope="module")
def holders(corpus):
    """Each key, after merging, and the positions of its documents."""
    found = defaultdict(set)
    for position, row in enumerate(corpus):
        for key, _ in row["phrases"]:
            found[ALIASES.get(key, key)].add(position)
    return found


def test_phrases_count_documents_and_merge_only_unambiguous_acronyms(tables, holders):
    phrases = {row["key"]: row for row in tables["phrases"]}
    assert len(phrases) == len(tables["phrases"])
    assert {k: row["documents"] for k, row in phrases.items()} == {
        key: len(documents) for key, documents in holders.items()
    }
    assert {alias: k for k, row in phrases.items() for alias in row["aliases"]} == ALIASES
    assert phrases[SVM[0]]["label"] == SVM[1]
    assert phrases["fromag"]["topic"] is None


def test_related_are_the_best_by_association(tables, holders, corpus):
    total = len(corpus) + 1
    expected = set()
    for key, own in holders.items():
        scored = []
        for other, theirs in holders.items():
            if other != key and (n := len(own & theirs)):
                npmi = math.log(n * total / len(own) / len(theirs)) / math.log(total / n)
                scored.append((-round(npmi * n / (n + 1), 6), other, n))
        best = [entry for entry in sorted(scored) if entry[0] < 0][: SETTINGS.neighbours]
        expected |= {(key, other, i + 1, -score, n) for i, (score, other, n) in enumerate(best)}
    names = ("key", "related_key", "rank", "score", "documents")
    assert {tuple(row[name] for name in names) for row in tables["related"]} == expected
    assert not any(row["related_key"] == "studi" and row["rank"] == 1 for row in tables["related"])


def test_centrality_is_page_rank(tables, holders):
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        (row["key"], row["related_key"], row["documents"]) for row in tables["related"]
    )
    graph.add_edges_from([(key, key) for key in holders if key not in graph])
    start = {key: len(documents) for key, documents in holders.items()}
    ranks = nx.pagerank(graph, personalization=start, tol=1e-10, max_iter=500)
    expected = {key: rank * len(graph) for key, rank in ranks.items()}
    found = {row["key"]: row["centrality"] for row in tables["phrases"]}
    assert found == pytest.approx(expected, rel=0.05)


def test_topics_are_the_planted_subjects(tables, corpus, holders):
    by_id = sorted(tables["document_topics"], key=lambda row: row["id"])
    assert [row["id"] - 2**40 for row in by_id] == list(range(len(corpus)))
    topics = [row["topic"] for row in by_id]
    assert topics == [row["subject"] for row in corpus]

    phrases = {row["key"]: row for row in tables["phrases"]}
    members = Counter(row["topic"] for row in tables["phrases"])
    assert [(row["topic"], row["documents"]) for row in tables["topics"]] == [
        (0, 60),
        (1, 50),
        (2, 40),
    ]
    for topic in tables["topics"]:
        assert topic["size"] == members[topic["topic"]]
        assert topic["label"] == ", ".join(phrase["label"] for phrase in topic["phrases"][:3])
        scores = [phrase["score"] for phrase in topic["phrases"]]
        assert scores == sorted(scores, reverse=True)
        for phrase in topic["phrases"]:
            inside = sum(topics[position] == topic["topic"] for position in holders[phrase["key"]])
            cosine = inside / math.sqrt(len(holders[phrase["key"]]) * topic["documents"])
            assert phrase["score"] == pytest.approx(cosine, abs=1e-6)
            assert phrases[phrase["key"]]["topic"] == topic["topic"]


def test_the_run_holds_its_counts_and_nothing_else(built, corpus):
    run, tables, out = built
    assert run.manifest["counts"] == {
        "documents": len(corpus),
        "documents_with_topic": 150,
        "phrases": len(tables["phrases"]),
        "aliases": 2,
        "related": len(tables["related"]),
        "topics": 3,
    }
    visible = {path.name for path in (out / "latest").iterdir() if path.name[0] != "."}
    assert visible == {*TABLES, "run.json"}


def test_partitioning_changes_nothing(spark, corpus, tables, tmp_path, monkeypatch):
    monkeypatch.setattr(job, "_DOCUMENTS_PER_PARTITION", 70)
    monkeypatch.setattr(acronyms, "_DOCUMENTS_PER_GROUP", 30)
    monkeypatch.setattr(vocabulary, "_DOCUMENTS_PER_TASK", 60)
    partitions = spark.conf.get("spark.sql.shuffle.partitions")
    index = write_index(spark, tmp_path / "index", numbered(corpus)[::-1], partitions=5)
    job.build_graph(spark, index, tmp_path / "out", SETTINGS)
    assert read_tables(tmp_path / "out") == tables
    assert spark.conf.get("spark.sql.shuffle.partitions") == partitions


def test_the_command_on_an_index_without_phrases(spark, corpus, tmp_path, capsys):
    index = write_index(spark, tmp_path / "index", numbered(corpus[-1:] * 3))
    assert main(["graph", str(index), str(tmp_path / "out")]) == 0
    assert "0 phrases, 0 acronyms merged, 0 topics for 0 of 3 documents" in capsys.readouterr().out
    tables = read_tables(tmp_path / "out")
    assert [row["topic"] for row in tables.pop("document_topics")] == [None] * 3
    assert not any(tables.values())


def test_the_command_leaves_the_index_alone(spark, corpus, tmp_path, capsys):
    index = write_index(spark, tmp_path / "index", numbered(corpus[:2]))
    assert main(["graph", str(index), str(index)]) == 2
    assert "overlaps the input" in capsys.readouterr().err
