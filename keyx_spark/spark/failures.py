"""Turns what Spark and its JVM raise into one short message."""

import re

from keyx_spark.errors import DataError, KeyxError, RunError, UsageError

_LONGEST_CAUSE = 400

# What a failure's text holds, the error it stands for, and its remedy. The first match wins.
_KNOWN: tuple[tuple[str, type[KeyxError], str], ...] = (
    (r"No space left on device|Disk quota exceeded", RunError, "A disk is full. Free some space."),
    (
        r"OutOfMemoryError",
        RunError,
        "Spark ran out of memory. Raise --driver-memory, or on a cluster the executors' memory.",
    ),
    (
        r"Could not parse Master URL|Master must either be",
        UsageError,
        "Spark does not know this master. Use one such as local[4] or spark://HOST:7077.",
    ),
    (
        r"No FileSystem for scheme|ClassNotFoundException: Class \S+FileSystem not found",
        UsageError,
        "Spark has no connector for this kind of path. Add its jar: hadoop-aws for s3a://.",
    ),
    (
        r"unresolved dependency",
        UsageError,
        "Spark could not fetch a jar. Check the network, or give it with spark-submit --jars.",
    ),
    (
        r"ModuleNotFoundError",
        UsageError,
        "The executors' Python lacks keyx or one of its libraries. Install or ship them.",
    ),
    (
        r"AccessDenied|AccessControlException|Permission denied|Read-only file system",
        RunError,
        "Access was denied. Check the permissions and credentials.",
    ),
    (
        r"FILE_NOT_EXIST|It is possible the underlying files have been updated",
        RunError,
        "A file vanished while Spark read it. Run again once the input is complete.",
    ),
    (
        r"FAILED_READ_FILE|CANNOT_READ_FILE_FOOTER|Encountered error while reading file"
        r"|is not a Parquet file|Parquet column cannot be converted|MALFORMED_RECORD"
        r"|Malformed records are detected|ChecksumException",
        DataError,
        "A file is damaged, or is not of the same format as the others. Repair or remove it.",
    ),
    (
        r"Python worker exited unexpectedly|ExecutorLostFailure",
        RunError,
        "A Spark worker died, perhaps for lack of memory. Run again, with more if it recurs.",
    ),
)


def full_text(error: BaseException) -> str:
    """A failure with all its causes, which pyspark's own exceptions leave out of `str`."""
    try:
        return f"{error}\n{getattr(error, '_stackTrace', None) or getattr(error, 'stackTrace', '')}"
    except Exception:  # py4j asks the JVM for the text, and the JVM may be gone
        return "The connection to Spark's JVM was lost."


def explain(text: str) -> KeyxError:
    """The error to show for the text of a Spark failure."""
    if own := re.search(r"keyx_spark\.errors\.(Usage|Data)Error: (.*)", text):  # of a worker
        return (UsageError if own[1] == "Usage" else DataError)(own[2])
    lines = [line.strip() for line in text.splitlines() if not re.match(r"\s+(at |\.\.\. )", line)]
    for pattern, kind, remedy in _KNOWN:
        if found := [line for line in lines if re.search(pattern, line)]:
            # Of the lines that tell of it, one that names the file helps most.
            cause = next((line for line in found if ":/" in line), found[-1])
            return kind(f"{remedy} Spark said: {_shortened(cause)}")
    causes = [line for line in lines if re.search(r"\w(Error|Exception): ", line)]
    cause = causes[-1] if causes else next(filter(None, lines), "no reason given")
    return RunError(f"Spark failed: {_shortened(cause)}")


def _shortened(line: str) -> str:
    """A line of a trace without the names of Java's exceptions and Spark's tasks."""
    line = re.sub(r"Job aborted due to stage failure: .*?\(TID \d+\) \(.*?\): ", "", line)
    line = re.sub(r"^: |Caused by: |Exception in thread \S+ |SQLSTATE: \w+", "", line)
    line = re.sub(r"(?:[a-z0-9]+\.)+\w+(?:Exception|Error): ", "", line).strip()
    return line if len(line) <= _LONGEST_CAUSE else line[:_LONGEST_CAUSE] + "…"
