"""Reads the user's word lists. They are text files with one entry per line."""

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from keyx_spark.errors import DataError, UsageError
from keyx_spark.settings.extraction import ExtractionSettings

MOST_BYTES = 1 << 30

_COMMENT = re.compile(r"#+(\s|$)")
_STOP_WORD = re.compile(r'[^\s,;"\[\]]+')
_COLUMNS = re.compile(r'(?:"[^"]*"|[^",;\t]*)(?:\t|[,;](?!\d{3}\b))')


class WordLists(NamedTuple):
    """Each list's entries as lines of one string, which is small to hold and quick to send."""

    stop_words: str | None = None
    extra_stop_words: str | None = None
    blocked: str | None = None
    protected: str | None = None
    synonyms: str | None = None  # tabs separate one concept's wordings
    vocabulary: str | None = None


def entries(lines: str | None) -> list[str]:
    return lines.split("\n") if lines else []


def read_word_lists(settings: ExtractionSettings, read_bytes: Callable[[str], bytes]) -> WordLists:
    lists = {}
    for name in WordLists._fields:
        source = getattr(settings, name)
        if source is None:
            continue
        text = _read(name, source, read_bytes) if isinstance(source, str) else "\n".join(source)
        lines = [line.strip() for line in text.replace("\0", " ").splitlines()]
        lines = [line for line in lines if line and not _COMMENT.match(line)]
        if name == "synonyms":
            parsed = map(_wordings, lines)
        elif name.endswith("stop_words"):
            parsed = map(_stop_words, lines)
        else:
            if isinstance(source, str):
                _refuse_columns(name, source, lines)
            parsed = map(_entry, lines)
        lists[name] = "\n".join(filter(None, parsed))
    if lists.get("vocabulary") == "":
        raise DataError("The vocabulary has no entries, so nothing could be returned. Add some.")
    return WordLists(**lists)


def _read(name: str, path: str, read_bytes: Callable[[str], bytes]) -> str:
    try:
        data = read_bytes(path)
    except OSError as error:
        raise UsageError(
            f"Cannot read the {name} file {path}: {error.strerror or 'it does not exist'}. "
            "Give the path of a text file with one entry per line."
        ) from None
    if len(data) > MOST_BYTES:
        raise DataError(f"The {name} file {path} is larger than 1 GiB. Shorten it.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise DataError(f"The {name} file {path} is not UTF-8 text. Save it as UTF-8.")
    return text


def _refuse_columns(name: str, path: str, lines: list[str]) -> None:
    """A table, or a list on one line, would match nothing. Single entries may hold a comma."""
    cells = (line.rstrip(",;\t ") for line in lines)
    if lines and all(map(_COLUMNS.match, cells)) and sum(map("".join(lines).count, ",;\t")) > 1:
        raise DataError(
            f"Each line of the {name} file {path} has several entries or columns, as in "
            f"{lines[0][:60]!r}. Write one entry per line, in double quotes if it holds a comma."
        )


def _stop_words(line: str) -> str:
    """A line may hold several. Snowball's lists have comments after "|", and Lucene's after "#"."""
    return "" if line[0] == "#" else "\n".join(_STOP_WORD.findall(line.partition("|")[0]))


def _entry(line: str) -> str:
    """A line without the quotes and empty cells that a spreadsheet adds."""
    return line.rstrip(",;\t ").strip('"').strip()


def _wordings(line: str) -> str:
    wordings = next(csv.reader(io.StringIO(_commas(line)), skipinitialspace=True), [])
    wordings = [" ".join(wording.split()) for wording in wordings if wording.strip()]
    if len(wordings) == 1:
        raise DataError(
            f"The synonyms line {line!r} has one wording only. "
            "Write each concept's wordings on one line, split by commas."
        )
    return "\t".join(wordings)


def _commas(line: str) -> str:
    """Tabs and semicolons split wordings too. "a, b => c" gives both the key of c."""
    variants, arrow, preferred = line.replace("\t", ",").replace(";", ",").partition("=>")
    return f"{preferred},{variants}" if arrow else variants
