from pyspark.ml.linalg import Vectors
from pyspark.sql import functions as F

from keyx_spark.spark.passengers import pack, unpack

VALUES = {
    "big": "9007199254740993L",
    "tiny": "-128Y",
    "not a number": "double('nan')",
    "negative zero": "double('-0.0')",
    "third": "float(1 / 3)",
    "money": "12345678901234567890.123456789012345678BD",
    "flag": "true",
    "invalid": "string(x'61ff62')",
    "bytes": "x'00ff'",
    "far": "timestamp'9999-12-30 23:59:59.999999'",
    "wall clock": "timestamp_ntz'1500-01-01 00:00:00.000001'",
    "day": "date'1582-10-10'",
    "span": "interval '1 02:03:04.000005' day to second",
    "a.b": "array(9007199254740993L, null)",
    "words": "array('a', string(x'ff'))",
    "lookup": "map(1, array(date'2020-02-29'), 2, null)",
    "nested": "array(named_struct('n', 1, 'at', timestamp'2020-01-01 00:00:00.000001'))",
    "inner": "named_struct('point', named_struct('x', 1.5D, 'label', string(null)))",
    "nothing": "null",
}


def test_every_type_comes_back_as_it_was(spark):
    values = [F.expr(sql).alias(name, metadata={"sql": sql}) for name, sql in VALUES.items()]
    # Each also as a column that may be null, and in one row is.
    optional = [F.when(F.col("id") == 0, F.expr(sql)).alias(sql) for sql in VALUES.values()]
    rows = spark.createDataFrame([(0, Vectors.sparse(3, {1: 0.1})), (1, None)], ["id", "vector"])
    df = rows.coalesce(1).select("*", *values, *optional)
    fields = {f"c{i}": field for i, field in enumerate(df.schema)}
    before = df.toDF(*fields)
    packed = before.select([pack(F.col(slot), field).alias(slot) for slot, field in fields.items()])
    assert {kind for _, kind in packed.dtypes} == {"binary"}

    # As after any Python function, Spark no longer knows which columns hold no null.
    packed = packed.mapInPandas(lambda batches: batches, " binary, ".join(fields) + " binary")
    after = packed.select([unpack(F.col(slot), field) for slot, field in fields.items()])
    assert [pair for pair in zip(after.schema, df.schema, strict=True) if pair[0] != pair[1]] == []

    def exactly(table):
        shown = [F.hex(F.col(slot).cast("string")) for slot in fields]
        return table.toDF(*fields).select(shown).collect()

    assert exactly(after) == exactly(df)
