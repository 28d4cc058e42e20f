"""Reads the user's word lists. They are text files with one entry per line."""

import csv
import io
from collections.abc import Callable
from typing import NamedTuple

from keyx_spark.errors import DataError, UsageError
from keyx_spark.settings.extraction import ExtractionSettings

MOST_BYTES = 1 << 30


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
        lines = (line.strip() for line in text.replace("\0", " ").splitlines())
        kept = (line for line in lines if not line.startswith("# "))
        parse = _wordings if name == "synonyms" else _entry
        lists[name] = "\n".join(filter(None, map(parse, kept)))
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
