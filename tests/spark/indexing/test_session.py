import os
import subprocess
import sys

import pytest

from keyx_spark.errors import DataError, RunError, UsageError
from keyx_spark.settings.spark import SparkSettings
from keyx_spark.spark.session import spark_session
from keyx_spark.spark.storage import Storage, needs_hadoop


def keyx_index(tmp_path, *flags, **variables):
    command = [sys.executable, "-m", "keyx_spark", "index", "in", "out", *flags]
    options = {"capture_output": True, "text": True, "cwd": tmp_path}
    return subprocess.run(command, env=os.environ | variables, **options)


def test_a_missing_java_is_one_line(tmp_path):
    done = keyx_index(tmp_path, JAVA_HOME=str(tmp_path))
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "Java 17" in done.stderr


@pytest.mark.integration
def test_an_unknown_master_is_one_line(tmp_path):
    done = keyx_index(tmp_path, "--master", "lokal")
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1


def test_local_mode_stays_on_loopback_and_uses_this_python(spark):
    context = spark.sparkContext
    assert context.getConf().get("spark.driver.bindAddress") == "127.0.0.1"
    assert context.uiWebUrl is None
    assert context.pythonExec == sys.executable


def test_a_jvm_failure_becomes_a_short_error(spark, tmp_path):
    (tmp_path / "broken.parquet").write_text("This is not a Parquet file at all.")
    with pytest.raises(DataError, match=r"broken\.parquet") as caught, spark_session("again"):
        spark.read.parquet(str(tmp_path))
    assert len(str(caught.value).splitlines()) == 1
    with pytest.raises(RunError, match="out of order"), spark_session("again"):
        spark.sql("select raise_error('out of order')").collect()


def test_spark_settings():
    settings = SparkSettings(master="local[1]", spark_conf=["spark.a=b=c"])
    assert settings.conf() == {"spark.master": "local[1]", "spark.a": "b=c"}
    for wrong in ({"driver_memory": "4 GB"}, {"spark_conf": "spark.a"}):
        with pytest.raises(UsageError):
            SparkSettings(**wrong)


@pytest.mark.parametrize("scheme", ["file", "viewfs"])
def test_storage_is_the_same_through_hadoop(spark, tmp_path, scheme):
    session = spark.newSession()
    session.conf.set("fs.viewfs.mounttable.test.link./data", tmp_path.as_uri())
    root = "viewfs://test/data" if scheme == "viewfs" else str(tmp_path)
    assert needs_hadoop(root) == (scheme == "viewfs")
    storage, folder = Storage(session), f"{root}/a b"

    storage.write_bytes(f"{folder}/draft", bytes(range(256)))
    storage.rename(f"{folder}/draft", f"{folder}/final")
    assert (tmp_path / "a b" / "final").read_bytes() == bytes(range(256))
    assert storage.read_bytes(storage.resolve(f"{folder}/final")) == bytes(range(256))
    assert storage.list(folder) == ["final"]
    storage.delete(folder)
    assert storage.list(folder) == []
    with pytest.raises(FileNotFoundError):
        storage.read_bytes(f"{folder}/final")
