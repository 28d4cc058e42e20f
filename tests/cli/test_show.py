"""On the stored index of format 1, which every later version must still open."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from keyx_spark.cli.main import main
from keyx_spark.spark import read_index

STORED = Path(__file__).parents[1] / "spark" / "indexing" / "format-1"
CONTROL_ID = "\x1b[31mred"


def show(capsys, *flags):
    code = main(["show", str(STORED), *flags])
    return code, *capsys.readouterr()


def test_it_prints_the_summary_and_documents_without_spark():
    script = "import sys; from keyx_spark.cli.main import main; "
    script += "sys.exit(main(sys.argv[1:]) or 'pyspark' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "show", STORED], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"3 (2 ok, 1 empty)" in done.stdout
    assert b"keyphrases: tidal turbines, tides" in done.stdout
    assert b"\\x1b[31mred" in done.stdout
    assert b"\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        (["--id", "tides", "--id", CONTROL_ID], {"tides", CONTROL_ID}),
        (["--status", "empty"], {"blank"}),
        (["--limit", "0"], set()),
    ],
)
def test_choosing_documents(capsys, flags, ids):
    code, out, _ = show(capsys, "--json", *flags)
    assert (code, {json.loads(line)["id"] for line in out.splitlines()}) == (0, ids)


def test_listing_runs_and_opening_one(capsys):
    _, out, _ = show(capsys, "--runs")
    run_id, work = out.strip().split("  ")
    assert work == "3 extracted, 0 reused, 0 deleted"
    assert show(capsys, "--run", run_id)[0] == 0


@pytest.mark.parametrize(("flags", "code"), [(["--id", "nobody"], 3), (["--run", "nobody"], 2)])
def test_what_is_not_there_is_named(capsys, flags, code):
    found, _, error = show(capsys, *flags)
    assert found == code
    assert "'nobody'" in error


def test_a_folder_that_is_no_index(tmp_path):
    assert main(["show", str(tmp_path / "missing")]) == 2
    assert main(["show", str(tmp_path)]) == 3


def test_spark_reads_it_too(spark):
    documents = {row.id: row for row in read_index(spark, STORED).collect()}
    assert documents.keys() == {"tides", "blank", CONTROL_ID}
    assert documents["tides"].keyphrases[0].text == "tidal turbines"
    assert {row.change for row in read_index(spark, STORED, "changes").collect()} == {"upsert"}


@pytest.mark.integration
def test_a_new_run_builds_on_it(spark, tmp_path):
    index = shutil.copytree(STORED, tmp_path / "index")
    (tmp_path / "corpus.csv").write_text("id,text\ntides,Tidal power\nblank,\n")
    assert main(["index", str(tmp_path / "corpus.csv"), str(index)]) == 0
    assert json.loads((index / "latest" / "run.json").read_text())["counts"]["deleted"] == 1
