"""Against a real OpenSearch. The queries are those of docs/export.md."""

import json
import re
from pathlib import Path

import pytest
from opensearchpy import OpenSearch

from keyx_spark.cli.main import main
from tests.report.support import publish, result

pytestmark = pytest.mark.integration

GRAPHS = result({"Graph theory": 0.9, "Node.js": 0.2})
NETWORKS = result({"Neural networks": 0.8, "graph theory": 0.1})
TREES = result({"Trees": 0.5})


@pytest.fixture
def search(opensearch_url):
    with OpenSearch([opensearch_url], timeout=120) as client:
        yield client
        client.indices.delete(index="docs*")


@pytest.fixture
def export(spark, opensearch_url, tmp_path, capsys):
    """Publishes the results, if given, and exports. Returns what the command said."""

    def run(results, *flags, index="index", code=0):
        if results is not None:
            publish(spark, tmp_path / index, results)
        where = [] if "--out" in flags else ["--url", opensearch_url, "--target", "docs"]
        found = main(["export", str(tmp_path / index), *where, "--connections", "2", *flags])
        said = "".join(capsys.readouterr())
        assert found == code, said
        return said

    return run


def sources(search):
    search.indices.refresh(index="docs")
    hits = search.search(index="docs", size=100)["hits"]["hits"]
    assert len({hit["_id"] for hit in hits}) == len(hits)
    return {hit["_id"]: hit["_source"] for hit in hits}


def phrases(search):
    return {id: source.get("keyx", {}).get("phrases") for id, source in sources(search).items()}


def documented(search, heading):
    manual = (Path(__file__).parents[3] / "docs/export.md").read_text()
    query = re.search(rf"(?s)### {heading}\n.*?```json\n(.*?)```", manual)[1]
    return search.search(index="docs", body=json.loads(query))


def facets(search):
    buckets = documented(search, "Facets")["aggregations"]["phrases"]["buckets"]
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def test_export_query_change_and_export_again(search, export):
    search.indices.create(index="docs", body={"settings": {"number_of_shards": 3}})
    own = {"title": "On graph theory", "tags": ["a", "b"], "meta": {"year": 1736}}
    for id in ("low", "high", "unknown"):
        search.index(index="docs", id=id, body=own, routing="elsewhere")

    assert "4 updated" in export({"high": GRAPHS, "low": NETWORKS, "made": TREES, "stays": TREES})
    assert facets(search) == {"graph theory": 2, "trees": 2, "node.js": 1, "neural networks": 1}
    concepts = documented(search, "Facets by concept")["aggregations"]["scored"]["concepts"]
    assert concepts["buckets"][0]["label"]["buckets"][0] == {"key": "graph theory", "doc_count": 2}
    ranked = documented(search, "Ranking")["hits"]["hits"]
    assert [hit["_id"] for hit in ranked] == ["high", "low", "unknown"]
    assert ranked[0]["_score"] > ranked[1]["_score"] > ranked[2]["_score"]
    mapping = search.indices.get_mapping(index="docs")

    failed = result({}, status="error", language=None)
    said = export({"low": failed, "stays": TREES, "new": result({"Forests": 0.5})})
    assert "2 updated, 2 removed, 1 unchanged" in said
    assert facets(search) == {"trees": 1, "forests": 1}
    now = sources(search)
    assert now["high"] == now["unknown"] == own
    assert now["low"].pop("keyx")["language"] is None
    assert now["low"] == own
    assert "made" not in now
    assert search.get(index="docs", id="stays")["_version"] == 1
    assert search.indices.get_mapping(index="docs") == mapping


def test_an_export_is_right_whatever_happened_before(spark, search, export, tmp_path):
    export({"a": GRAPHS, "b": GRAPHS, "c": GRAPHS, "d": GRAPHS})
    # An export of another run fails halfway, a run is skipped, and both are pruned.
    search.indices.put_settings(index="docs", body={"index.mapping.nested_objects.limit": 2})
    too_many = result({"x": 0.3, "y": 0.2, "z": 0.1})
    said = export({"a": TREES, "b": too_many, "d": GRAPHS, "e": TREES}, code=1)
    assert "2 updated, 1 removed, 1 unchanged, 1 rejected" in said
    assert re.search("'b': .*nested documents", said)
    publish(spark, tmp_path / "index", {"f": TREES})
    search.index(index="docs", id="d", body={"title": "replaced by the user's own pipeline"})

    expected = {id: ["Graph theory", "Node.js"] for id in "abcd"}
    assert "3 updated, 1 removed, 1 unchanged" in export(dict.fromkeys("abcd", GRAPHS))
    assert phrases(search) == expected

    search.indices.delete(index="docs")
    search.indices.create(index="docs")
    assert "4 updated" in export(None)
    assert phrases(search) == expected


def test_two_indexes_share_an_alias_over_two_search_indexes(search, export):
    for id, name in (("a", "docs-1"), ("b", "docs-2")):
        search.index(index=name, id=id, body={"title": id})
    search.indices.put_alias(index="docs-1,docs-2", name="docs")
    stamp = {"processors": [{"set": {"field": "title", "value": "rewritten"}}]}
    search.ingest.put_pipeline(id="stamp", body=stamp)
    search.indices.put_settings(index="docs-2", body={"index.default_pipeline": "stamp"})
    assert "1 not sent" in export({"a": TREES, "absent": TREES}, "--no-create-documents")
    assert "1 left alone" in export({"b": TREES}, index="other")
    assert phrases(search) == {"a": ["Trees"], "b": ["Trees"]}
    export({}, "--delete-documents")
    assert phrases(search) == {"b": ["Trees"]}
    assert sources(search)["b"]["title"] == "b"


def test_a_target_larger_than_a_page_is_read_whole(search, opensearch_url, monkeypatch):
    from keyx_spark.settings.export import ExportSettings
    from keyx_spark.spark.export_client import Client
    from keyx_spark.spark.export_server import Server
    from keyx_spark.spark.export_target import Target

    monkeypatch.setattr("keyx_spark.spark.export_target.PAGE_DOCUMENTS", 3)
    search.bulk(
        body=[line for id in range(20) for line in ({"index": {"_id": id}}, {})], index="docs"
    )
    settings = ExportSettings(url=opensearch_url, target="docs")
    with Client(Server.from_settings(settings)) as client:
        target = Target(client, settings)
        target.prepare()
        target.refresh()
        ids = [
            id for part in (0, 1) for page in target.held(part, 2) for id in page["id"].to_pylist()
        ]
    assert sorted(map(int, ids)) == list(range(20))


@pytest.mark.parametrize(
    ("mappings", "message"),
    [
        ({"_source": {"excludes": ["body"]}}, "out of _source"),
        ({"properties": {"keyx": {"properties": {"mine": {"type": "text"}}}}}, "target_field"),
    ],
)
def test_a_target_that_would_lose_data_is_refused(search, export, mappings, message):
    search.indices.create(index="docs", body={"mappings": mappings})
    assert message in export({"a": TREES}, code=2)
    assert sources(search) == {}


def test_bulk_files_load_and_may_be_loaded_again(search, export, tmp_path):
    out = tmp_path / "out"

    def load():
        for file in (out / "latest/bulk").glob("part-*"):
            assert not search.bulk(body=file.read_text(), index="docs")["errors"]

    export({"a": GRAPHS, "b": GRAPHS}, "--out", str(out))
    mapping = json.loads((out / "latest/mapping.json").read_text())
    search.indices.create(index="docs", body={"mappings": mapping})
    load()
    assert set(sources(search)) == {"a", "b"}
    export({"a": TREES}, "--out", str(out))  # these files are never loaded
    export(None, "--out", str(out))
    assert not list((out / "latest/bulk").glob("part-*"))
    export(None, "--out", str(out), "--resend")
    load()
    load()
    assert phrases(search) == {"a": ["Trees"]}
