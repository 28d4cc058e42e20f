"""The mapInPandas job that a user would write without keyx, Parquet to Parquet.

plain_job.py nothing|yake-rust INPUT OUTPUT PEERS_SITE_PACKAGES
"""

import os
import sys
from collections.abc import Iterable, Iterator

import pandas as pd
from pyspark.sql import SparkSession

work, corpus, output, peers_path = sys.argv[1:]


def nothing(batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for batch in batches:
        yield batch[["id"]]


def yake_rust(batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    sys.path.append(peers_path)
    from yake_rust import Yake

    peer = Yake(language="en")
    for batch in batches:
        found = [peer.get_n_best(text, n=10) for text in batch["text"]]
        # Two plain lists, which Spark takes back faster than a list of structs.
        yield batch[["id"]].assign(
            phrases=[[phrase for phrase, _ in best] for best in found],
            scores=[[score for _, score in best] for best in found],
        )


JOBS = {
    "nothing": (nothing, "id long"),
    "yake-rust": (yake_rust, "id long, phrases array<string>, scores array<double>"),
}

os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
builder = SparkSession.builder.master("local[2]")
builder.config(map={"spark.ui.enabled": "false", "spark.driver.memory": "2g"})
with builder.getOrCreate() as spark:
    spark.read.parquet(corpus).mapInPandas(*JOBS[work]).write.parquet(output)
