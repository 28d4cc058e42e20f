"""Strict checks of CSV and JSON files, which also find how each is laid out.

Spark's parsers lose rows without a word, even with FAILFAST: an unclosed quote swallows the rest
of a CSV file, and a JSON line's second object is skipped. Nor do they tell the line of a fault.
"""

import csv
import io
import itertools
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

SEPARATORS = ",;\t|"
MAX_JSON_ARRAY_CHARACTERS = 512 * 2**20  # Spark holds all of an array in one task's memory


class Layout(NamedTuple):
    options: dict[str, str]  # for Spark's reader
    header: list[str] | None = None


class Malformed(Exception):
    """Says what is wrong and how to mend it, in words that follow the file's name."""


def check(format: str, chunks: Iterator[bytes], options: Mapping[str, str]) -> Layout | None:
    """Read a whole file, given as chunks of bytes. A blank file has no layout."""
    lines = io.TextIOWrapper(
        io.BufferedReader(_Joined(chunks)),
        encoding=options.get("encoding", "utf-8-sig"),
        errors="replace" if "encoding" in options else "strict",
        newline="",
    )
    try:
        return _check_csv(lines, options) if format == "csv" else _check_json(lines, options)
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 30, 0) : error.end + 10]
        raise Malformed(
            f"is not UTF-8, near {near!r}. Save it as UTF-8, or name its encoding, "
            "as in --reader-option encoding=windows-1252."
        ) from None


def _check_csv(lines: Iterator[str], options: Mapping[str, str]) -> Layout | None:
    skipped, first = _first_line(lines)
    if not first:
        return None
    separator = options.get("sep", "").replace("\\t", "\t") or max(SEPARATORS, key=first.count)
    quote, escape = options.get("quote", '"'), options.get("escape", '"')
    names = first.rstrip().rstrip(separator)
    spaced = names.count(separator + " ") == names.count(separator) > 0
    csv.field_size_limit(2**31 - 1)
    source = _Lines(itertools.chain([first], lines), skipped)
    rows = csv.reader(
        source,
        delimiter=separator,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        escapechar=escape if escape not in (quote, "", '"') else None,
        skipinitialspace=spaced,
        strict=True,
    )
    line, before, line_end = skipped + 1, "", ""
    try:
        header = next(rows)
        named = max((i + 1 for i, name in enumerate(header) if name.strip()), default=0)
        line, before = source.count + 1, source.last_end
        for row in rows:
            fits = named <= len(row) and not any(map(str.strip, row[len(header) :]))
            if not fits and any(map(str.strip, row)):
                raise Malformed(
                    f"has {len(row)} fields in line {line}, but {len(header)} in its header "
                    f"{first.strip()[:80]!r}. The first line must name the columns, and a text "
                    f"that holds {separator!r} or a line break must be in quotes."
                )
            if row:
                line_end = line_end or before
                if before != line_end:
                    raise Malformed(
                        f"mixes old Mac line ends (CR) with others, at line {line}. "
                        "Save it again with one kind."
                    )
            line, before = source.count + 1, source.last_end
    except csv.Error as error:
        raise Malformed(
            f"has a misplaced or unclosed quote in the row at line {line} ({error}). Double the "
            "quotes inside a text. If they are written \\\", pass --reader-option 'escape=\\'; "
            "if the file does not quote at all, --reader-option quote=."
        ) from None
    # Left to itself, Spark takes the first line end for the only kind, and joins the other rows.
    found = {"linesep": line_end or "\n", "ignoreleadingwhitespace": str(spaced).lower()}
    return Layout(found | {"sep": separator}, header)


def _check_json(lines: io.TextIOWrapper, options: Mapping[str, str]) -> Layout | None:
    skipped, first = _first_line(lines)
    if not first:
        return None
    if first.strip() == "{" or (first.lstrip()[0] == "[" and first.rstrip()[-1] != "]"):
        text = first + lines.read(MAX_JSON_ARRAY_CHARACTERS)
        if lines.read(1):
            raise Malformed("is one JSON value of over 512 MiB. Save it with one object per line.")
        _check_objects(text, skipped + 1)
        return Layout({"multiline": "true"})
    for number, line in enumerate(itertools.chain([first], lines), skipped + 1):
        if line.strip(" \t\r\n"):
            _check_objects(line.rstrip("\r\n"), number)
    # Spark finds line ends by itself only in UTF-8.
    return Layout({"linesep": "\n"} if "encoding" in options else {})


_decode_json = json.JSONDecoder(strict=False).decode


def _check_objects(text: str, line: int) -> None:
    remedy = "Write one JSON object per line, or one array of objects."
    try:
        value = _decode_json(text)
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise Malformed(f"is not valid JSON at {place} ({error.msg}). {remedy}") from None
    if not all(isinstance(item, dict) for item in (value if isinstance(value, list) else [value])):
        raise Malformed(f"holds a value that is no object at line {line}. {remedy}")


def _first_line(lines: Iterator[str]) -> tuple[int, str]:
    """How many blank lines come first, and the line after them."""
    return next(((i, line) for i, line in enumerate(lines) if line.strip()), (0, ""))


class _Lines:
    """Lines that keep count of themselves, and of the last one's last character."""

    def __init__(self, lines: Iterator[str], count: int) -> None:
        self._lines, self.count, self.last_end = lines, count, ""

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            self.count += 1
            self.last_end = line[-1]
            yield line


class _Joined(io.RawIOBase):
    """Chunks of bytes as one file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
