import io
import json
import os
import subprocess
import sys

import pytest

from keyx_spark import Extractor, sample
from keyx_spark.cli.main import main
from keyx_spark.results import MAX_DOCUMENT_BYTES

TEXT = sample.documents()[0]["text"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(TEXT)


def printed_json(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_json_equals_the_extractor_with_offsets_into_the_file(tmp_path, capsys):
    windows = "\ufeffÉnergie 🌞\r\n\r\n" + TEXT.replace(". ", ".\r\n")
    (tmp_path / "b.txt").write_bytes(windows.encode())
    assert main(["extract", "a.txt", "--json", "b.txt", "--top-k", "3"]) == 0
    first, second = Extractor(top_k=3).extract([TEXT, windows]).to_pylist()
    assert printed_json(capsys) == [{"id": "a.txt"} | first, {"id": "b.txt"} | second]


def test_standard_input_prints_one_phrase_per_line(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert main(["extract"]) == 0
    *phrases, keywords = capsys.readouterr().out.splitlines()
    [expected] = Extractor().extract([TEXT]).to_pylist()
    assert phrases == [f"{item['score']:.2f}  {item['text']}" for item in expected["keyphrases"]]
    assert keywords.startswith("keywords: " + expected["keywords"][0]["text"])


def test_explain_gives_each_phrase_its_decision(capsys):
    assert main(["extract", "a.txt", "--explain", "--top-k", "2"]) == 0
    output = capsys.readouterr().out
    assert output.count("decision:") == 2
    assert Extractor(top_k=2).explain(TEXT)[0]["decided_by"] in output
    assert main(["extract", "a.txt", "--explain", "--json"]) == 0
    [result] = printed_json(capsys)
    assert [p["text"] for p in result["explanation"]] == [p["text"] for p in result["keyphrases"]]


def test_bad_files_are_reported_and_the_others_still_printed(tmp_path, capsys):
    (tmp_path / "old.txt").write_bytes("café noir".encode("cp1252"))
    for name in ("empty.txt", "huge.txt"):
        (tmp_path / name).touch()
    os.truncate("huge.txt", 2 * MAX_DOCUMENT_BYTES)
    assert main(["extract", "--json", "old.txt", "empty.txt", "huge.txt", "a.txt"]) == 3
    results = printed_json(capsys)
    assert [result["status"] for result in results] == ["error", "empty", "too_large", "ok"]
    assert "--encoding" in results[0]["detail"]
    assert main(["extract", "old.txt", "--encoding", "cp1252"]) == 0
    assert "café" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("argv", "message"),
    [(["b.txt"], "does not exist"), (["."], "is a folder"), (["a.txt", "--encoding=x"], "'x'")],
)
def test_bad_usage_prints_nothing_else(argv, message, capsys):
    assert main(["extract", "a.txt", *argv]) == 2
    output, errors = capsys.readouterr()
    assert output == ""
    assert message in errors


def test_it_needs_no_java_and_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "keyx_spark", "extract", "a.txt"]
    environment = os.environ | {"PATH": "", "JAVA_HOME": "/absent"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    imported = {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}
    assert "keyx_spark.extractor" in imported
    assert not imported & {"pyspark", "pandas", "xgboost", "sklearn"}
    assert "keywords:" in done.stdout
