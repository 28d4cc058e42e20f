"""Loads the GraphFrames jar that suits the running Spark."""

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from keyx_spark.errors import UsageError

# Spark's major version -> the release of GraphFrames that keyx is tested with on it.
_RELEASES = {"3": "0.11.0", "4": "0.12.3"}


def coordinates(spark_version: str, scala_version: str) -> str:
    """The jar's Maven coordinates."""
    major = spark_version.partition(".")[0]
    if major not in _RELEASES:
        raise UsageError(f"keyx knows no GraphFrames for Spark {spark_version}. Use 3.5 or 4.")
    scala = ".".join(scala_version.split(".")[:2])
    return f"io.graphframes:graphframes-spark{major}_{scala}:{_RELEASES[major]}"


def load_graphframes(spark: SparkSession) -> None:
    """Add the jar to the driver and the executors, unless the session has one.

    ADD JAR works in a session that already runs, and so under spark-submit, where it is too late
    for `spark.jars.packages`. It follows the same Ivy settings.
    """
    jvm = spark.sparkContext._jvm
    assert jvm is not None
    try:
        jvm.Thread.currentThread().getContextClassLoader().loadClass("org.graphframes.GraphFrame")
        return
    except Py4JJavaError:
        package = coordinates(spark.version, jvm.scala.util.Properties.versionNumberString())
    try:
        spark.sql(f"ADD JAR 'ivy://{package}?transitive=true'")
    except (Py4JJavaError, PySparkException) as error:
        raise UsageError(
            f"Spark could not fetch GraphFrames. Where a Maven repository is in reach, pass "
            f"spark-submit --packages {package} --repositories URL. Where none is, download that "
            "jar and its dependencies, and pass them with --jars."
        ) from error
