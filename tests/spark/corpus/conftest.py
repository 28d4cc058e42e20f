import pytest

from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus import read_corpus


@pytest.fixture
def write(tmp_path):
    """Save files, given by name, in the test's folder, and return the first one's path."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / next(iter(files))

    return write


@pytest.fixture
def read(spark):
    """A corpus as {id: (text, language[, keyphrases, source])}."""

    def read(paths, gold=False, **settings):
        rows = read_corpus(spark, paths, CorpusSettings(**settings), gold).collect()
        assert len({row.id for row in rows}) == len(rows)
        return {row.id: (row.text and bytes(row.text).decode(), *row[2:]) for row in rows}

    return read
