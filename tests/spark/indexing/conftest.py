import shutil

import pytest

from keyx_spark.spark.indexing import index_corpus
from tests.spark.indexing.support import texts, write_corpus


@pytest.fixture(scope="package")
def first_run(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    index_corpus(spark, write_corpus(folder / "corpus.parquet", texts(range(10))), folder / "index")
    return folder / "index"


@pytest.fixture
def index(first_run, tmp_path):
    """An index of `texts(range(10))`, in a folder whose name Spark could take for a glob."""
    return shutil.copytree(first_run, tmp_path / "index [a] %20", symlinks=True)


@pytest.fixture
def corpus(tmp_path):
    def write(documents, id_type=None, name="corpus"):
        return write_corpus(tmp_path / f"{name}.parquet", documents, id_type)

    return write
