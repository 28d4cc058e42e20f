"""A folder of .txt files, with gold keyphrases in .key files of the same names."""

import posixpath
import re

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from keyx_spark.errors import DataError
from keyx_spark.results import MAX_DOCUMENT_BYTES
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus.files import Input, list_files, shown, suffix
from keyx_spark.spark.storage import Storage, literal

_SUFFIX = r"\.[^./]*$"
_KEY_FILE = r"(?i)\.key$"


def read_texts(
    spark: SparkSession, found: Input, settings: CorpusSettings, gold: bool
) -> DataFrame:
    """A document's id is its path within the folder, without the suffix."""
    files = [file for file in found.files if suffix(file) != ".key"]
    if not files:
        raise DataError(f"The input {found.path} holds no .txt files. Check the path.")
    _refuse_hidden(spark, found)
    options = settings.reader_options()
    name = F.col("_metadata.file_name")
    wanted = name.rlike(r"(?i)\.txt$") if suffix(files[0]) == ".txt" else ~name.rlike(_KEY_FILE)
    every = _files(spark, found.patterns, options).where(wanted)
    table = _contents(every, found.root, options)
    # Spark's readers skip empty files, and a huge one must not be loaded. Filler that ends just
    # past the limit earns it the status too_large.
    sizes = {row.path: row.length for row in every.select("path", "length").collect()}
    unread = [(file, 0) for file in files if file not in sizes]
    unread += [(file, MAX_DOCUMENT_BYTES + 1) for file in sizes if sizes[file] > MAX_DOCUMENT_BYTES]
    if unread:
        rows = spark.createDataFrame(unread, "path string, size int")
        table = table.union(rows.select(_id(found.root), F.expr("binary(repeat('x', size))")))
    if not gold:
        return table.toDF(settings.id_col, settings.text_col)
    table = _with_keys(spark, table, found, files, options)
    return table.toDF(settings.id_col, settings.text_col, settings.keyphrases_col)


def _files(spark: SparkSession, patterns: list[str], options: dict[str, str]) -> DataFrame:
    strict = {"recursivefilelookup": "true", "ignorecorruptfiles": "false"}
    return spark.read.load(patterns, "binaryFile", None, **options | strict)


def _contents(files: DataFrame, root: str, options: dict[str, str]) -> DataFrame:
    """The id and the UTF-8 content of each file that is small enough to load."""
    content = F.col("content")
    if "encoding" in options:
        content = F.decode(content, options["encoding"]).cast("binary")
    small = files.where(F.col("length") <= MAX_DOCUMENT_BYTES)
    return small.select(_id(root).alias("id"), content.alias("content"))


def _with_keys(
    spark: SparkSession, table: DataFrame, found: Input, files: list[str], options: dict[str, str]
) -> DataFrame:
    """A key file lies beside its text, or, where names are unique, anywhere in the folder."""
    root = literal(found.root)
    key_files = [file for file in list_files(spark, root, {}) if suffix(file) == ".key"]
    if not key_files:
        raise DataError(
            f"The input {found.path} holds no .key files. Put each document's gold keyphrases, "
            "one per line, in a file named like its text, such as a.key for a.txt."
        )
    unique = all(
        len({re.sub(_SUFFIX, "", posixpath.basename(file)) for file in group}) == len(group)
        for group in (files, key_files)
    )

    def link(name: Column) -> Column:
        return (F.substring_index(name, "/", -1) if unique else name).alias("link")

    every = _files(spark, [root], {}).where(F.col("_metadata.file_name").rlike(_KEY_FILE))
    keys = _contents(every, found.root, options).select(link(F.col("id")), "content")
    return table.select("*", link(F.col("id"))).join(keys, "link", "left").drop("link")


def _id(root: str) -> Column:
    within = F.regexp_replace("path", rf"^\Q{root.rstrip('/')}/\E", "")
    return F.regexp_replace(within, _SUFFIX, "")


def _refuse_hidden(spark: SparkSession, found: Input) -> None:
    """Spark cannot read a file whose name starts with an underscore, and would not say so."""
    if found.patterns != [literal(found.root)]:
        return
    storage = Storage(spark)
    for folder in sorted({posixpath.dirname(file) for file in found.files}):
        for name in storage.list(folder):
            if name.startswith("_") and suffix(name) == ".txt":
                raise DataError(
                    f"Spark skips {shown(folder)}/{name}, because its name starts with an "
                    "underscore. Rename it, or move it out of the folder."
                )
