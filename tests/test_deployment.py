"""keyx outside its checkout: installed from git, and packaged for a standalone cluster."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import venv
from pathlib import Path

import pyarrow.parquet as pq
import pyspark
import pytest

from keyx_spark import Extractor, sample
from keyx_spark.results import RESULT_SCHEMA

pytestmark = pytest.mark.integration

ROOT = Path(__file__).parents[1]
SPARK_HOME = Path(pyspark.__file__).parent
# Without this capability, root too must respect a read-only folder.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_install_from_git_holds_every_file_of_the_package(tmp_path):
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile")
    run(*pip, "--target", tmp_path, f"git+{ROOT.as_uri()}")
    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD", "keyx_spark", cwd=ROOT).split()
    files = [path for path in (tmp_path / "keyx_spark").rglob("*") if path.is_file()]
    assert sorted(str(path.relative_to(tmp_path)) for path in files) == sorted(tracked)
    output = run(
        tmp_path / "bin/keyx",
        "extract",
        input="Solar panels",
        env=os.environ | {"PYTHONPATH": tmp_path},
    )
    assert "solar panels" in output.lower()


@pytest.fixture
def package(tmp_path):
    """What scripts/package builds, made read-only."""
    run(sys.executable, ROOT / "scripts/package", "--out", tmp_path / "dist")
    run("chmod", "-R", "a-w", tmp_path / "dist")
    yield tmp_path / "dist"
    run("chmod", "-R", "u+w", tmp_path / "dist")
    run("rm", "-r", tmp_path / "dist")


@pytest.fixture
def environment(tmp_path):
    """A machine with a Python that has no packages, and a read-only home folder."""
    venv.create(tmp_path / "python", symlinks=True)
    (tmp_path / "home").mkdir(mode=0o555)
    (tmp_path / "temporary").mkdir()
    variables = {name: os.environ[name] for name in ("PATH", "JAVA_HOME") if name in os.environ}
    return variables | {
        "HOME": str(tmp_path / "home"),
        "TMPDIR": str(tmp_path / "temporary"),
        "KEYX_PYTHON": str(tmp_path / "python/bin/python"),
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_DAEMON_JAVA_OPTS": "-Dspark.master.rest.enabled=false -XX:TieredStopAtLevel=1",
    }


@pytest.fixture
def master(tmp_path, environment):
    """The address of a standalone master with two workers of one core each."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"spark://127.0.0.1:{port}"

    with contextlib.ExitStack() as daemons:

        def start(name, main_class, *arguments):
            command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{main_class}"]
            command += ["--host", "127.0.0.1", "--webui-port", "0", *arguments]
            log = daemons.enter_context(open(tmp_path / f"{name}.log", "w"))
            process = subprocess.Popen(
                AS_A_USER + command, env=environment, stdout=log, stderr=log, start_new_session=True
            )
            daemons.callback(process.wait)
            daemons.callback(os.killpg, process.pid, signal.SIGKILL)
            return process

        def wait_for(words, count):
            deadline = time.monotonic() + 300
            while (log := (tmp_path / "master.log").read_text()).count(words) < count:
                assert process.poll() is None, log
                assert time.monotonic() < deadline, log
                time.sleep(0.2)

        process = start("master", "master.Master", "--port", str(port))
        wait_for("New state: ALIVE", 1)
        for name in ("worker1", "worker2"):
            start(name, "worker.Worker", "-c", "1", "-m", "1g", "-d", tmp_path / name, url)
        wait_for("Registering worker", 2)
        yield url


def test_the_jobs_run_on_a_cluster_that_lacks_keyx(package, master, environment, tmp_path):
    for probe in ("import keyx_spark", "import numpy", "open('home/file', 'w')"):
        command = [*AS_A_USER, environment["KEYX_PYTHON"], "-c", probe]
        assert subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True
        ).returncode

    def submit(*arguments):
        settings = {
            "executor.cores": 1,
            "executor.memory": "1g",
            "cores.max": 2,
            "scheduler.minRegisteredResourcesRatio": 1,
            "driver.host": "127.0.0.1",
            "ui.enabled": "false",
        }
        command = [SPARK_HOME / "bin/spark-submit", "--master", master]
        command += ["--properties-file", "conf/spark.conf"]
        command += [f"--conf=spark.{name}={value}" for name, value in settings.items()]
        return run(*AS_A_USER, *command, *arguments, env=environment, cwd=package)

    model, index = tmp_path / "model", tmp_path / "index"
    submit("jobs/train.py", str(sample.CORPUS), "--out", model)
    submit("jobs/index.py", str(sample.CORPUS), index, "--model", model)

    documents = sorted(sample.documents(), key=lambda document: document["id"])
    expected = Extractor(model=model).extract([document["text"] for document in documents])
    rows = pq.read_table(index / "latest/documents").sort_by("id").select(RESULT_SCHEMA.names)
    assert rows.to_pylist() == expected.to_pylist()
    assert json.loads((index / "latest/run.json").read_text())["counts"]["ok"] == len(documents)
    for worker in ("worker1", "worker2"):
        logs = [path.read_text() for path in (tmp_path / worker).glob("app-*/*/stderr")]
        assert any("Finished task" in log for log in logs)
    assert list((tmp_path / "temporary").glob("keyx-*/*/*.nbi")), "the kernels were not cached"
