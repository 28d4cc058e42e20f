"""Parquet, CSV and JSON through Spark's readers, set so that no row is lost."""

import itertools
import json
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, DataFrameReader, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.spark.corpus import syntax
from keyx_spark.spark.corpus.files import FILE_FILTERS, Input, path_of_uri, shown
from keyx_spark.spark.storage import literal

DEFAULT_OPTIONS = {
    "csv": {"header": "true", "multiline": "true", "escape": '"', "mode": "failfast"},
    "json": {
        "mode": "failfast",
        "allowunquotedcontrolchars": "true",
        "maxstringlen": str(2**31 - 1),
    },
}
# The strict check follows these options. With any other, the user has taken over the parsing.
CHECKED_OPTIONS = {"csv": {"sep", "quote", "escape", "encoding"}, "json": {"encoding"}}


def read_tables(spark: SparkSession, found: Input, options: dict[str, str]) -> list[DataFrame]:
    """The input's rows: one table, or one for each way in which its files are laid out."""
    if found.format == "parquet":
        return [_read_parquet(spark, found, options)]

    defaults = DEFAULT_OPTIONS[found.format]
    own = {name: value for name, value in options.items() if value.lower() != defaults.get(name)}
    reader_options = defaults | own
    if not _can_check(found.format, own):
        return [found.reader(spark).load(found.patterns, found.format, **reader_options)]

    tables = []
    for layout, files in _layouts(spark, found, own):
        reader = found.reader(spark).options(**reader_options | layout.options)
        patterns = found.patterns if len(files) == len(found.files) else [*map(literal, files)]
        header = layout.header
        tables.append(_read_csv(reader, patterns, header) if header else reader.json(patterns))
    return tables


def _read_csv(reader: DataFrameReader, patterns: list[str], header: list[str]) -> DataFrame:
    """Files that passed the check, whose only irregular rows are blank or end in empty fields."""
    fields = [f"_{i}" for i in range(len(header))]  # a header may hold empty and repeated names
    table = reader.csv(patterns, ", ".join(f"{name} string" for name in fields), mode="permissive")
    # Rows are split at LF, which leaves the CR of a Windows line end.
    last = F.call_function("rtrim", F.lit("\r"), F.col(fields[-1]))
    table = table.withColumn(fields[-1], F.when(last != "", last))
    # The header comes again where files were concatenated, or a blank line came before it.
    whole = F.concat_ws("", *fields)
    table = table.where(whole.rlike(r"(?U)\S") & (whole != "".join(header)))
    return table.toDF(*header, *table.columns[len(fields) :])


def _read_parquet(spark: SparkSession, found: Input, options: dict[str, str]) -> DataFrame:
    # Without merging, one file's columns stand for all, and a column it lacks goes unseen.
    try:
        return found.reader(spark).load(
            found.patterns, "parquet", **{"mergeschema": "true"} | options
        )
    except Exception as error:
        if "CANNOT_MERGE" not in str(error):
            raise
    # The columns that clash may be ones that keyx never reads.
    return found.reader(spark).load(found.patterns, "parquet", **options)


def _can_check(format: str, options: dict[str, str]) -> bool:
    marks = [options.get(name, "").replace("\\t", "\t") for name in ("sep", "quote", "escape")]
    known = {*CHECKED_OPTIONS[format], *FILE_FILTERS, "recursivefilelookup", "basepath"}
    return options.keys() <= known and all(len(mark) <= 1 for mark in marks)


def _layouts(
    spark: SparkSession, found: Input, options: dict[str, str]
) -> list[tuple[syntax.Layout, list[str]]]:
    """Check every file on the executors, and group the files by their layout."""
    format = found.format

    def check_files(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        lines = (
            line
            for batch in batches
            for line in zip(batch["file"].to_pylist(), batch["line"].to_pylist(), strict=True)
        )
        for file, group in itertools.groupby(lines, operator.itemgetter(0)):
            chunks = (b"\n" + line if i else line for i, (_, line) in enumerate(group))
            layout, fault = None, None
            try:
                layout = syntax.check(format, chunks, options)
            except syntax.Malformed as error:
                fault = str(error)
            yield pa.record_batch(
                [pa.array([value], pa.string()) for value in (file, json.dumps(layout), fault)],
                ["file", "layout", "fault"],
            )

    lines = found.reader(_whole_files(spark)).text(found.patterns, lineSep="\n")
    checked = lines.select(
        F.col("_metadata.file_path").alias("file"), F.col("value").cast("binary").alias("line")
    ).mapInArrow(check_files, "file string, layout string, fault string")

    groups = defaultdict(list)
    for uri, layout, fault in sorted(checked.collect(), key=operator.itemgetter(0)):
        if fault:
            raise DataError(f"{shown(path_of_uri(uri))} {fault}")
        if layout != "null":
            groups[layout].append(path_of_uri(uri))
    if not groups:
        raise DataError(f"The input {found.path} is empty. Check the job that wrote it.")
    return [(syntax.Layout(*json.loads(layout)), files) for layout, files in groups.items()]


def _whole_files(spark: SparkSession) -> SparkSession:
    """A session that never splits a file between tasks, so that a task sees its lines in order."""
    session = spark.newSession()
    session.conf.set("spark.sql.files.maxPartitionBytes", 2**40)
    session.conf.set("spark.sql.files.openCostInBytes", 2**40)
    session.conf.set("spark.sql.files.maxPartitionNum", 4 * spark.sparkContext.defaultParallelism)
    session.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 500)
    return session
