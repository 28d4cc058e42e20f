import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyspark.sql import functions as F

from keyx_spark.spark.spreading import splits_well, spread, task_count

MB = 2**20


@pytest.mark.parametrize(
    ("sizes", "cores", "expected"),
    [
        ([100 * MB], 2, False),
        ([100 * MB], 1, True),
        ([1000], 8, True),
        ([50 * MB, 50 * MB], 2, True),
        ([50 * MB] * 3, 2, False),
        ([MB, MB, 40 * MB], 2, False),
        ([30 * MB] * 101, 2, True),
        ([], 2, True),
    ],
)
def test_only_lopsided_input_is_shuffled(sizes, cores, expected):
    assert splits_well(sizes, cores) is expected


@given(st.integers(MB, 2**42), st.integers(1, 500))
def test_every_core_gets_tasks_of_bounded_size(size, cores):
    tasks = task_count(size, cores)
    assert tasks % cores == 0
    assert size / tasks <= 64 * MB


def test_one_row_group_is_spread_unless_the_caller_arranged_it(spark, tmp_path):
    texts = [random.Random(i).randbytes(1000).hex() for i in range(200)]
    pq.write_table(pa.table({"text": texts}), tmp_path / "one.parquet")
    df = spark.read.parquet(str(tmp_path))
    busy = spread(df).select(F.spark_partition_id()).distinct().count()
    assert busy == spark.sparkContext.defaultParallelism
    for arranged in (df.orderBy("text"), df.coalesce(1)):
        assert spread(arranged) is arranged
