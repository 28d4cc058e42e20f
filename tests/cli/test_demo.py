import pyarrow.parquet as pq

from keyx_spark import sample
from keyx_spark.cli.main import main


def test_the_demo_labels_every_sample_document(spark, tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path / "index")]) == 0
    rows = pq.read_table(tmp_path / "index/latest/documents").to_pylist()
    assert sorted(row["id"] for row in rows) == sorted(d["id"] for d in sample.documents())
    assert all(row["status"] == "ok" and row["keyphrases"] for row in rows)
    assert {row["language"] for row in rows} == {"en", "fr", "de", "es", "hi", "zh"}
    output = capsys.readouterr().out
    assert any(row["id"] in output and row["keyphrases"][0]["text"] in output for row in rows)
