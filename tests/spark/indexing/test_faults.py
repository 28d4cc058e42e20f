"""Real processes are killed and a real disk fills up. Readers must not notice."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from keyx_spark.cli.main import main
from keyx_spark.spark.indexing import index_corpus
from tests.spark.indexing.support import expected, indexed, texts, work

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc"),
]

FIRST, LATER = texts(range(10)), texts(range(2000))
TASK_FILES = "runs/*/documents/_temporary/*/_temporary/attempt_*/*.parquet"
PATIENCE = 300


@pytest.fixture(scope="module")
def later_rows():
    return expected(LATER)


@contextlib.contextmanager
def keyx_index(*arguments):
    command = [sys.executable, "-m", "keyx_spark", "index", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, driver=None):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert driver is None or driver.poll() is None, driver.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def descendants(pid, command=""):
    """The process's living descendants whose command line holds `command`, parents first."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                child = int(stat.parent.name)
                line = stat.with_name("cmdline").read_text()
                found += [child] * bool(line and command in line) + descendants(child, command)
    return found


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False


def kill_workers(pid):
    """Kill the Python workers, which pyspark's daemon forks, and tell how many there were."""
    daemons = descendants(pid, "pyspark.daemon")
    workers = [worker for daemon in daemons for worker in descendants(daemon)]
    for worker in workers:
        os.kill(worker, signal.SIGKILL)
    return len(workers)


def test_a_driver_killed_at_any_stage(spark, index, corpus, later_rows):
    source, before = corpus(LATER), indexed(index)
    for stage in ("runs/*/_draft.json", TASK_FILES, "runs/*/changes/_temporary"):
        known = set(index.glob(stage))
        with keyx_index(source, index) as driver:
            wait_for(lambda: set(index.glob(stage)) - known, driver)  # noqa: B023
            driver.send_signal(signal.SIGSTOP)
            others = descendants(driver.pid)
        wait_for(lambda: not any(map(is_running, others)))  # noqa: B023
        assert indexed(index) == before

    index_corpus(spark, source, index)
    assert indexed(index) == later_rows
    assert len(os.listdir(index / "runs")) == 2


def kill_jvm(pid):
    jvms = descendants(pid, "SparkSubmit")
    os.kill(jvms[0], signal.SIGKILL)
    return jvms


def interrupt(pid):
    os.kill(pid, signal.SIGINT)
    return True


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [
        (kill_workers, 1, "keyx: A Spark worker died"),
        (kill_jvm, 1, "keyx: Spark's JVM died"),
        (interrupt, 130, "Extracting"),
    ],
)
def test_a_fault_in_local_mode_ends_the_run_without_a_trace(index, corpus, fault, code, message):
    before = indexed(index)
    with keyx_index(corpus(LATER), index, "--master", "local[1]") as driver:
        wait_for(lambda: descendants(driver.pid, "pyspark.daemon"), driver)
        wait_for(lambda: fault(driver.pid), driver)
        _, errors = driver.communicate(timeout=PATIENCE)
    assert driver.returncode == code, errors
    assert errors.splitlines()[-1].startswith(message)
    assert all(line.startswith(("Extracting", "keyx: ")) for line in errors.splitlines())
    assert indexed(index) == before


def test_tasks_retried_after_a_worker_and_an_executor_die_count_once(index, corpus, later_rows):
    cluster = ["--master", "local-cluster[2,1,1024]"]
    settings = {
        "spark.sql.execution.arrow.maxRecordsPerBatch": 25,  # so tasks die with rows written
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.locality.wait": 0,
    }
    cluster += [f"--spark-conf={name}={value}" for name, value in settings.items()]
    with keyx_index(corpus(LATER), index, *cluster) as driver:
        wait_for(lambda: list(index.glob(TASK_FILES)), driver)
        executors = descendants(driver.pid, "CoarseGrainedExecutorBackend")
        assert len(executors) == 2
        assert wait_for(lambda: kill_workers(executors[0]), driver)
        os.kill(executors[1], signal.SIGKILL)
        _, errors = driver.communicate(timeout=PATIENCE)
    assert driver.returncode == 0, errors
    assert indexed(index) == later_rows
    assert work(index) == (2000, 1990, 10, 0)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk(spark, small_disk, corpus, capsys, later_rows):
    index, ballast = small_disk / "index", small_disk / "ballast"
    index_corpus(spark, corpus(FIRST), index)
    command = ["index", str(corpus(LATER)), str(index)]
    with pytest.raises(OSError, match="No space"), ballast.open("wb", buffering=0) as file:  # noqa: PT012
        for _ in range(2048):
            file.write(bytes(4096))

    for freed in (0, 12 * 2**10):  # no room to start, then no room for the documents
        os.truncate(ballast, ballast.stat().st_size - freed)
        assert main(command) == 1
        assert "space" in capsys.readouterr().err.splitlines()[-1]
        assert indexed(index) == expected(FIRST)
        assert len(os.listdir(index / "runs")) == 1

    ballast.unlink()
    assert main(command) == 0
    assert indexed(index) == later_rows


@pytest.mark.parametrize("damage", ["footer", "pages"])
def test_a_corrupt_input_file(spark, index, corpus, tmp_path, capsys, damage):
    corpus(FIRST, name="a")
    bad = corpus(texts(range(10, 60)), name="b")
    content = bad.read_bytes()
    bad.write_bytes(content[:-100] if damage == "footer" else bytes(2000) + content[2000:])
    assert main(["index", str(tmp_path / "*.parquet"), str(index)]) == 3
    (message,) = capsys.readouterr().err.splitlines()
    assert "b.parquet" in message
    assert work(index) == (10, 10, 0, 0)
    assert len(os.listdir(index / "runs")) == 1
