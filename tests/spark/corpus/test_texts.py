import os

import pytest
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.results import MAX_DOCUMENT_BYTES
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus import read_corpus


def test_every_file_is_a_document_with_the_keys_beside_it(read, write, tmp_path):
    write(
        {
            "my docs/a.txt": "first\r\ntext",
            "my docs/a.key": "\ufeffsolar power\r\nwind, water\r\n",
            "my docs/v1.2 é/a.TXT": "second",
            "my docs/empty.txt": "",
        }
    )
    assert read(tmp_path / "my docs", gold=True) == {
        "a": ("first\r\ntext", None, ["solar power", "wind, water"], 0),
        "v1.2 é/a": ("second", None, None, 0),
        "empty": (b"", None, None, 0),
    }


def test_keys_may_have_a_folder_of_their_own(read, write, tmp_path):
    write({"docs/a.txt": "café".encode("cp1252"), "keys/a.key": "thé".encode("cp1252")})
    corpus = read(tmp_path, gold=True, reader_option=["encoding=windows-1252"])
    assert corpus == {"docs/a": ("café", None, ["thé"], 0)}


def test_a_huge_file_keeps_its_row_without_being_loaded(spark, write):
    path = write({"huge.txt": ""})
    os.truncate(path, 5 * 2**30)
    corpus = read_corpus(spark, path, CorpusSettings())
    assert corpus.select("id", F.length("text")).collect() == [("huge", MAX_DOCUMENT_BYTES + 1)]


def test_a_file_that_spark_hides_is_named(read, write, tmp_path):
    write({"a.txt": "one", "_draft.txt": "two"})
    with pytest.raises(DataError, match=r"_draft\.txt"):
        read(tmp_path)


def test_gold_needs_key_files(read, write):
    with pytest.raises(DataError, match=r"no \.key files"):
        read(write({"a.txt": "one"}), gold=True)
