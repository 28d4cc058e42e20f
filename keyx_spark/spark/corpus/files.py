"""Which files an input path stands for, and in which format they are."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrameReader, SparkSession

from keyx_spark.errors import DataError, UsageError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.storage import Storage, literal

FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".parquet", ".parq", ".pq"), "parquet"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".txt", ".key"), "text"),
}
FILE_FILTERS = ("pathglobfilter", "modifiedbefore", "modifiedafter")
_COMPRESSED = re.compile(r"(?<!\.txt)\.(gz|bz2|deflate|snappy|lz4|zst)$")
_GLOB_CHARACTER = re.compile(r"[*?[{]")
_PARTITION_FOLDERS = re.compile(r"(/[^/=]+=[^/]*)*$")


@dataclass(frozen=True)
class Input:
    """One INPUT of a command. Paths other than `path` are absolute and have a scheme."""

    path: str  # as the user wrote it
    patterns: list[str]  # what Spark's readers are given
    root: str  # the folder that holds all of it
    files: list[str]
    format: str
    filters: dict[str, str]  # reader options that leave files out

    def reader(self, spark: SparkSession) -> DataFrameReader:
        """A reader that skips no file, whatever the cluster's defaults and the depth of folders."""
        reader = spark.read.options(ignoreCorruptFiles=False, ignoreMissingFiles=False)
        reader = reader.options(**self.filters)
        folders = {posixpath.dirname(file) for file in self.files}
        bases = {_PARTITION_FOLDERS.sub("", folder) for folder in folders}
        if len(bases) == 1 and not bases & folders:
            # Also for a glob or a single partition, names such as language=fr become columns.
            return reader.option("basePath", bases.pop())
        return reader.option("recursiveFileLookup", True)


def list_input(spark: SparkSession, path: str, settings: CorpusSettings) -> Input:
    """Look at a file, a folder or a glob."""
    if not path:
        raise UsageError("An input path is empty. Name a file, a folder or a glob.")
    storage = Storage(spark)
    local = storage.local_path(path)  # not resolved, since a link's name tells the format
    full = f"file:{local}" if local else storage.resolve(path)
    if storage.exists(path):
        pattern = literal(full)
        root = full if storage.is_folder(path) else posixpath.dirname(full)
    else:
        pattern = full
        root = posixpath.dirname(_GLOB_CHARACTER.split(full)[0])
    options = settings.reader_options()
    filters = {name: options[name] for name in FILE_FILTERS if name in options}
    try:
        files = list_files(spark, pattern, filters)
    except AnalysisException:
        raise UsageError(f"The input {path} does not exist. Check the path.") from None
    if not files:
        raise DataError(
            f"The input {path} holds no files, or only ones that Spark skips because their names "
            "start with _ or a dot. Check the path."
        )

    format = _only_format(path, files) if settings.format == "auto" else settings.format
    own = [file for file in files if _format(file) == format]
    if own and format != "text":  # Hive writes files without a suffix
        own += [file for file in files if not suffix(file)]
    own = own or files
    whole = len(own) == len(files) or format == "text"
    return Input(path, [pattern] if whole else [*map(literal, own)], root, own, format, filters)


def list_files(spark: SparkSession, pattern: str, filters: dict[str, str]) -> list[str]:
    """Every file that Spark sees under the pattern, at any depth."""
    listing = spark.read.load(pattern, "binaryFile", recursiveFileLookup=True, **filters)
    jvm: Any = spark._jvm
    # Joined in the JVM: `DataFrame.inputFiles` makes one call for each file.
    joined = jvm.scala.Predef.genericWrapArray(listing._jdf.inputFiles()).mkString("\n")
    return sorted(path_of_uri(uri) for uri in joined.split("\n") if uri)


def path_of_uri(uri: str) -> str:
    """A URI as Hadoop's Path writes it: file:///a%20b is file:/a b."""
    return unquote(uri.replace(":///", ":/", 1))


def shown(file: str) -> str:
    return file.removeprefix("file:")


def suffix(file: str) -> str:
    return posixpath.splitext(_COMPRESSED.sub("", file.lower()))[1]


def _format(file: str) -> str | None:
    return FORMAT_OF_SUFFIX.get(suffix(file))


def _only_format(path: str, files: list[str]) -> str:
    examples = {_format(file): file for file in reversed(files) if suffix(file)}
    if len(examples) > 1:
        names = " and ".join(posixpath.basename(file) for file in examples.values())
        choices = " or ".join(f"--format {format}" for format in examples if format)
        raise DataError(
            f"The input {path} holds files of several kinds, such as {names}. "
            f"Pass {choices} to read only that kind."
        )
    return next(iter(examples), None) or "parquet"
