"""The Spark session of a command: quiet, on loopback when local, and second to spark-submit."""

import contextlib
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from keyx_spark.errors import KeyxError, RunError, UsageError
from keyx_spark.spark.failures import explain, full_text

LOG_VARIABLE = "KEYX_SPARK_LOG"
_LEAST_JAVA = 17

_DEFAULTS = {
    "spark.ui.showConsoleProgress": "false",
    # It records the Python line of every column expression, in several calls to the JVM.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # Spark's 4,096 rows at a time suit table cells, not documents of megabytes.
    "spark.sql.parquet.columnarReaderBatchSize": "128",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4000",
    # Text costs far more to label than to read, so tasks are smaller than Spark's 128 MB.
    "spark.sql.files.maxPartitionBytes": "32m",
    "spark.sql.files.openCostInBytes": "512k",
}
_LOCAL_DEFAULTS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}
_JAVA_OPTIONS = "-XX:+UseParallelGC -XX:-UsePerfData -XX:ReservedCodeCacheSize=256m"
# Where Python does the work, the JVM's optimising compiler takes more time than it saves.
_QUICK_COMPILER = " -XX:TieredStopAtLevel=1"


@contextlib.contextmanager
def spark_session(
    name: str,
    *,
    packages: Sequence[str] = (),
    conf: Mapping[str, str] | None = None,
    jvm_bound: bool = False,
) -> Iterator[SparkSession]:
    """A session whose failures come out as short `KeyxError`s.

    `packages` are Maven coordinates and `conf` is Spark settings; what spark-submit was given wins
    over both. A session that already runs is used as it is, and left running. `jvm_bound`
    is for jobs whose time goes to long joins and aggregations rather than to Python.
    """
    with _jvm_log() as log:
        try:
            if running := SparkSession.getActiveSession():
                yield running
                return
            given = dict(conf or {})
            if not _is_submitted() and SparkContext._gateway is None:
                _launch_jvm(packages, given, jvm_bound, log)
            session = _start(name, given)
            try:
                yield session
            finally:
                with contextlib.suppress(Py4JError, OSError):
                    session.stop()
        except (Py4JError, PySparkException, ConnectionError) as error:
            if isinstance(error, BrokenPipeError):  # of our own output, not of the JVM
                raise
            if not isinstance(error, Py4JJavaError | PySparkException) and _jvm_has_died():
                raise RunError(
                    "Spark's JVM died, perhaps for lack of memory. Run again, with more if need be."
                ) from error
            text = full_text(error)
            with contextlib.suppress(OSError):
                os.write(log.fileno(), text.encode(errors="replace"))
            raise explain(text) from error


@contextlib.contextmanager
def _jvm_log() -> Iterator[IO[bytes]]:
    """The file that takes the JVM's output: the one the user named, or a nameless one."""
    path = os.environ.get(LOG_VARIABLE)
    with open(path, "a+b") if path else tempfile.TemporaryFile("a+b") as log:
        yield log


def _jvm_has_died() -> bool:
    """Whether a JVM that we launched is gone. Its connections close a moment before it ends."""
    jvm = getattr(SparkContext._gateway, "proc", None)
    try:
        return jvm is not None and jvm.wait(timeout=5) is not None
    except subprocess.TimeoutExpired:
        return False


def _is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _start(name: str, conf: dict[str, str]) -> SparkSession:
    submitted = _is_submitted()
    SparkContext._ensure_initialized()

    settings = SparkConf()
    if not submitted:
        settings.setAll(list(conf.items())).setAppName(name)
    is_local = settings.get("spark.master", "local").startswith("local")
    for key, value in (_DEFAULTS | (_LOCAL_DEFAULTS if is_local else {}) | conf).items():
        settings.setIfMissing(key, value)
    if is_local and not submitted:
        os.environ["PYSPARK_PYTHON"] = sys.executable
    elif is_local:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if submitted and not _has_own_logging():
        settings.setIfMissing("spark.log.level", "ERROR")
    _silence_pyspark()

    session = SparkSession.builder.config(conf=settings).getOrCreate()
    with contextlib.suppress(ValueError):  # off the main thread
        # pyspark's handler calls the JVM in the middle of another call, and garbles both.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if is_local and not settings.contains("spark.sql.shuffle.partitions"):
        partitions = 4 * session.sparkContext.defaultParallelism
        session.conf.set("spark.sql.shuffle.partitions", str(partitions))
    return session


def _silence_pyspark() -> None:
    """pyspark and py4j log, with a trace, failures that they also raise."""
    warnings.filterwarnings("ignore", module=r"pyspark\.")
    logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    with contextlib.suppress(ImportError):  # these came with Spark 4
        from pyspark.logger import PySparkLogger

        for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            PySparkLogger.getLogger(name).disabled = True


def _has_own_logging() -> bool:
    """Whether the user gave Spark a log4j configuration, whose levels then stand."""
    folder = os.environ.get("SPARK_CONF_DIR") or Path(os.environ.get("SPARK_HOME", ""), "conf")
    jvm = SparkContext._jvm
    assert jvm is not None
    names = ("log4j.configurationFile", "log4j2.configurationFile")
    return Path(folder, "log4j2.properties").exists() or any(map(jvm.System.getProperty, names))


def _launch_jvm(
    packages: Sequence[str], conf: dict[str, str], jvm_bound: bool, log: IO[bytes]
) -> None:
    java = _find_java()
    if packages:
        given = conf.get("spark.jars.packages")
        conf["spark.jars.packages"] = ",".join([*packages, given] if given else packages)
    # Spark reads these variables only where nothing else sets the same thing.
    defaults = {
        "SPARK_DRIVER_MEMORY": f"{max(2, (os.cpu_count() or 1) // 2)}g",
        "SPARK_SUBMIT_OPTS": _JAVA_OPTIONS + ("" if jvm_bound else _QUICK_COMPILER),
    }
    if conf.get("spark.master", "local").startswith("local"):
        defaults["SPARK_LOCAL_IP"] = "127.0.0.1"
    added = {name: value for name, value in defaults.items() if name not in os.environ}
    os.environ.update(added)
    start = log.tell()
    try:
        launch = SparkConf(loadDefaults=False).setAll(list(conf.items()))
        gateway = launch_gateway(launch, {"stdout": log, "stderr": log})
    except PySparkException:
        log.seek(start)
        raise _launch_failure(java, log.read().decode(errors="replace")) from None
    finally:
        for name in added:
            del os.environ[name]
    SparkContext._ensure_initialized(gateway=gateway)


def _find_java() -> str:
    """The `java` that Spark's scripts will run."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=os.path.join(home, "bin") if home else None)
    if java is None:
        cause = f"JAVA_HOME is {home}, which has no bin/java" if home else "Java was not found"
        raise UsageError(
            f"{cause}. Spark needs Java {_LEAST_JAVA} or newer: install it, "
            "and put it on PATH or set JAVA_HOME."
        )
    return java


def _launch_failure(java: str, output: str) -> KeyxError:
    answer = subprocess.run([java, "-version"], capture_output=True, text=True, check=False)
    version = re.search(r'version "(?:1\.)?(\d+)', answer.stderr)
    if version is None or int(version[1]) < _LEAST_JAVA:
        found = f"is Java {version[1]}" if version else "does not run"
        return UsageError(
            f"{java} {found}. Spark needs Java {_LEAST_JAVA} or newer: "
            "install it, and set JAVA_HOME."
        )
    output = re.sub(r"(?m)^WARNING: .*\n", "", output)
    return explain(output) if output.strip() else RunError("Spark's JVM stopped as it started.")
