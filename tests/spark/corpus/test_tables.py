import csv
import gzip
import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from keyx_spark.errors import DataError, UsageError
from keyx_spark.spark.session import spark_session


def parquet(**columns):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue()


def test_partition_folders_become_columns_also_through_a_glob(read, write, tmp_path):
    write(
        {
            "corpus/language=en/a.parquet": parquet(id=[1], text=["one"]),
            "corpus/language=fr/000000_0": parquet(id=[2], text=["deux"]),
            "corpus/_SUCCESS": "",
        }
    )
    assert read(tmp_path / "corpus") == {1: ("one", "en"), 2: ("deux", "fr")}
    assert read(tmp_path / "corpus/language=f*") == {2: ("deux", "fr")}


def test_plain_subfolders_and_columns_of_later_files_are_read(read, write, tmp_path):
    stamps = pa.array([0], pa.timestamp("ns"))
    write(
        {
            "all [2024]/a.parquet": parquet(id=[1], text=["one"], saved=stamps),
            "all [2024]/later/b.parquet": parquet(id=[2], text=["deux"], language=["fr"]),
        }
    )
    assert read(tmp_path / "all [2024]") == {1: ("one", None), 2: ("deux", "fr")}


def test_files_may_disagree_on_a_column_that_is_not_used(read, write, tmp_path):
    write(
        {
            "a.parquet": parquet(id=[1], text=["one"], year=[2020], language=pa.nulls(1)),
            "b.parquet": parquet(id=[2], text=["two"], year=["n/a"], language=pa.nulls(1)),
        }
    )
    assert read(tmp_path) == {1: ("one", None), 2: ("two", None)}


@pytest.mark.parametrize("content", [b"", b"PAR1 cut short"])
def test_a_damaged_file_is_named(read, write, tmp_path, content):
    write({"a.parquet": parquet(id=[1], text=["one"]), "b.parquet": content})
    with pytest.raises(DataError, match=r"b\.parquet"), spark_session("test"):
        read(tmp_path)


def test_missing_empty_and_mixed_inputs_are_refused(read, write, tmp_path):
    with pytest.raises(DataError, match="holds no files"):
        read(tmp_path)
    for path in ("absent", "*.absent"):
        with pytest.raises(UsageError, match="does not exist"):
            read(tmp_path / path)
    write({"a.parquet": parquet(id=[1], text=["one"]), "notes.md": "# Notes"})
    with pytest.raises(DataError, match="--format parquet"):
        read(tmp_path)
    assert read(tmp_path, format="parquet") == {1: ("one", None)}


def test_csv_reads_as_the_csv_module_wrote_it(read, write, tmp_path):
    chance = random.Random(0)
    pieces = ["word", "é", " ", ",", ";", '"', '""', "\n", "\r\n", "\\", "\t", "#", "'"]
    expected, files = {}, {}
    for name, dialect in {
        "excel.csv": {},
        "european.CSV": {"delimiter": ";", "quoting": csv.QUOTE_ALL},
        "tabs.tsv": {"delimiter": "\t", "lineterminator": "\n"},
    }.items():
        rows = {f"{name}{i}": "".join(chance.choices(pieces, k=6)) for i in range(150)}
        file = io.StringIO()
        csv.writer(file, **dialect).writerows([("ID", "Text "), *rows.items()])
        files[name] = "\ufeff" + file.getvalue()
        expected |= {key: (text, None) for key, text in rows.items()}
    files["spaced.csv.gz"] = gzip.compress(b'text, id,\n"a, b", "007",\n,,\n  \nc, 8\n')
    files["mixed.csv"] = '\r\nid,text\r\n9,d\n10,"e"\r\r\n11,\r\n'
    expected |= {"007": ("a, b", None), "8": ("c", None)}
    expected |= {"9": ("d", None), "10": ("e", None), "11": (None, None)}
    write(files)
    assert read(tmp_path) == expected


def test_a_malformed_row_names_its_file_and_is_dropped_only_on_request(read, write, tmp_path):
    write({"a.csv": "id,text\n1,one\n", "b.csv": "id,text\n2,two\n3,three,four\n"})
    with pytest.raises(DataError, match=r"b\.csv has 3 fields in line 3"):
        read(tmp_path)
    assert read(tmp_path, reader_option=["mode=DROPMALFORMED"]).keys() == {"1", "2"}


def test_reader_options_reach_spark(read, write):
    path = write({"a.csv": 'id,text\n1,"“café” \\"noir\\""\n'.encode("cp1252")})
    options = ["encoding=windows-1252", "escape=\\"]
    assert read(path, reader_option=options) == {"1": ('“café” "noir"', None)}
    path = write({"a.jsonl": '{"id": 1, "text": "thé"}\r\n{"id": 2}'.encode("cp1252")})
    assert read(path, reader_option=options[:1]) == {1: ("thé", None), 2: (None, None)}


def test_json_lines_and_arrays_are_read(read, write, tmp_path):
    write(
        {
            "a.jsonl": '\ufeff{"id": 1, "text": "a\\nb"}\r\n \n{"id": 2, "language": "fr"}',
            "b.json": json.dumps([{"id": 3, "text": "c"}, {"id": 4, "text": "é"}], indent=1),
            "empty.jsonl": "",
        }
    )
    expected = {1: ("a\nb", None), 2: (None, "fr"), 3: ("c", None), 4: ("é", None)}
    assert read(tmp_path) == expected
