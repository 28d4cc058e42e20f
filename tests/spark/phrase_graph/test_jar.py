from unittest import mock

import pytest
from py4j.protocol import Py4JJavaError

from keyx_spark.errors import UsageError
from keyx_spark.spark.phrase_graph.jar import coordinates, load_graphframes


@pytest.mark.parametrize(
    ("spark_version", "scala_version", "artifact"),
    [
        ("3.5.10", "2.12.18", "graphframes-spark3_2.12"),
        ("3.5.1-amzn-0", "2.13.8", "graphframes-spark3_2.13"),
        ("4.1.4", "2.13.17", "graphframes-spark4_2.13"),
    ],
)
def test_the_jar_suits_spark_and_scala(spark_version, scala_version, artifact):
    assert coordinates(spark_version, scala_version).split(":")[1] == artifact


def test_says_what_to_pass_when_the_jar_cannot_be_fetched():
    failure = Py4JJavaError("failed", mock.Mock(_target_id="o1"))
    session = mock.Mock(version="4.0.1")
    jvm = session.sparkContext._jvm
    jvm.Thread.currentThread().getContextClassLoader().loadClass.side_effect = failure
    jvm.scala.util.Properties.versionNumberString.return_value = "2.13.16"
    session.sql.side_effect = failure
    with pytest.raises(UsageError, match=r"--packages io.graphframes:graphframes-spark4_2.13:"):
        load_graphframes(session)
