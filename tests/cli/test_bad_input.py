import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from keyx_spark.cli.main import main


@pytest.mark.parametrize("command", [["index", "in.parquet"], ["train", "in.parquet", "--out"]])
@pytest.mark.parametrize(
    ("columns", "flags", "code", "message"),
    [
        (None, [], 2, "in.parquet does not exist"),
        ({"id": [1], "body": ["a"]}, [], 3, "no column 'text'. Its columns: id, body."),
        ({"id": [1], "text": [2.5]}, [], 3, "double in the column 'text'"),
        (None, ["--top-n", "3"], 2, "Did you mean --top-k?"),
        (None, ["--reader-option", "encoding=ansi-1"], 2, "Unknown encoding"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(
    spark, tmp_path, monkeypatch, capsys, command, columns, flags, code, message
):
    monkeypatch.chdir(tmp_path)
    if columns:
        pq.write_table(pa.table(columns), "in.parquet")
    assert main([*command, "out", *flags]) == code
    output, errors = capsys.readouterr()
    [line] = errors.splitlines()
    assert message in line
    assert output == ""
    assert not (tmp_path / "out").exists()
