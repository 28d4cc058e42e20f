import json

import pytest

from keyx_spark.cli.main import main
from keyx_spark.settings.export import ExportSettings
from keyx_spark.spark.export_actions import search_documents
from tests.report.support import documents_frame, publish, result


def bulk_files(out):
    files = sorted((out / "latest/bulk").glob("part-*"))
    return [[json.loads(line) for line in file.read_bytes().splitlines()] for file in files]


def kinds(out):
    lines = [line for file in bulk_files(out) for line in file]
    return {
        header["update"]["_id"]: "doc" if "doc" in body else "script"
        for header, body in zip(lines[::2], lines[1::2], strict=True)
    }


def test_bulk_files_hold_what_changed_since_the_last_files(spark, tmp_path, capsys):
    index, out = tmp_path / "index", tmp_path / "out"
    command = ["export", str(index), "--out", str(out), "--bulk-documents", "2"]
    same, odd = result({"Graph theory": 0.5}), 'a "b"\n\u2028😀'
    publish(spark, index, {odd: same, "changes": same, "goes": same})
    assert main(command) == 0
    assert kinds(out) == {odd: "doc", "changes": "doc", "goes": "doc"}
    assert {len(file) for file in bulk_files(out)} <= {2, 4}

    publish(spark, index, {odd: same, "changes": same})  # never exported, and then pruned
    publish(spark, index, {odd: same, "changes": result({"Trees": 0.5}), "": same})
    assert main(command) == 1
    assert kinds(out) == {"changes": "doc", "goes": "script"}
    said = capsys.readouterr()
    assert "1 updated, 1 removed, 1 unchanged, 1 rejected" in said.out
    assert "'': a search document's id must have 1 to 512 bytes" in said.err

    assert main([*command, "--target", "elsewhere"]) == 2
    assert "Give another folder" in capsys.readouterr().err


def test_ids_of_other_types_become_distinct_strings(spark):
    documents = documents_frame(spark, {b"\xff": result({}), b"\xfe": result({})}, "binary")
    found = search_documents(documents, ExportSettings(export_name="a")).select("id").collect()
    assert [id for (id,) in found] == ["ff", "fe"]


@pytest.mark.integration
def test_rejections_and_failures_reach_the_user_without_credentials(
    spark, start_mock, tmp_path, capsys, monkeypatch
):
    mock = start_mock()
    monkeypatch.setenv("KEYX_API_KEY", "s3cret")
    publish(spark, tmp_path, {id: result({"Trees": 0.5}) for id in ("good", "bad\x1b[2J")})
    command = ["export", str(tmp_path), "--url", mock.url, "--target", "docs"]

    mock.on_bulk = lambda ids: [200 if id == "good" else 400 for id in ids]
    assert main(command) == 1
    said = capsys.readouterr()
    assert "1 updated, 0 removed, 0 unchanged, 1 rejected" in said.out
    assert r"'bad\x1b[2J': mock_exception: no, ApiKey ***" in said.err

    mock.pages = [{"_shards": {"failed": 1}, "hits": {"total": {"value": 0}}}]
    assert main(command) == 1
    assert "Some shards of docs did not answer" in capsys.readouterr().err

    assert mock.authorizations == {"ApiKey s3cret"}
    # What the Spark UI shows: the settings, and each query's plan.
    queries = spark._jsparkSession.sharedState().statusStore().executionsList()
    plans = [queries.apply(n).physicalPlanDescription() for n in range(queries.size())]
    assert any("send(" in plan for plan in plans)
    assert "s3cret" not in str([plans, spark.sparkContext.getConf().getAll()])
