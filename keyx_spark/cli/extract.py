"""`keyx extract`: the keyphrases of files or of standard input, without Spark."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.errors import DataError, UsageError
from keyx_spark.settings.corpus import check_encoding
from keyx_spark.settings.extraction import ExtractionSettings

SETTINGS = (ExtractionSettings,)
STANDARD_INPUT = "-"
BATCH_BYTES = 4 * 2**20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="One document each. Default: standard input."
    )
    parser.add_argument("--json", action="store_true", help="Print one JSON object per document.")
    parser.add_argument("--explain", action="store_true", help="Say why each phrase was chosen.")
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="Of the files. Default: utf-8."
    )


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    names = arguments.files or [STANDARD_INPUT]
    _check_usage(arguments)
    from keyx_spark.extractor import Extractor

    extractor = Extractor(**values)
    failures = []
    for batch in _batches(names, arguments.encoding):
        results = extractor.extract([text for _, text, _ in batch]).to_pylist()
        for (name, text, fault), result in zip(batch, results, strict=True):
            if fault:
                result |= {"status": "error", "detail": fault}
            if result["status"] in ("error", "too_large"):
                failures.append(f"{name}: {result['detail']}")
            if arguments.explain:
                result["explanation"] = extractor.explain(text) if isinstance(text, str) else []
            if arguments.json:
                print(json.dumps({"id": name} | result))  # ASCII, so safe on any terminal
            else:
                _print_readable(name if len(names) > 1 else None, result)
    if failures:
        more = f" ({len(failures) - 1} more failed too.)" if len(failures) > 1 else ""
        raise DataError(failures[0] + more)


def _check_usage(arguments: argparse.Namespace) -> None:
    if not arguments.files and sys.stdin.isatty():
        raise UsageError("Name one or more text files, or pipe a text in.")
    for name in arguments.files:
        if Path(name).is_dir():
            raise UsageError(f"{name} is a folder. Name its files, or use `keyx index`.")
        if name != STANDARD_INPUT and not Path(name).exists():
            raise UsageError(f"The file {name} does not exist. Check the path.")
    check_encoding(arguments.encoding)


def _batches(names: list[str], encoding: str) -> Iterator[list[tuple[str, str | bytes, str]]]:
    """Each document's name, its text, and why it could not be read, if so."""
    batch: list[tuple[str, str | bytes, str]] = []
    size = 0
    for name in names:
        try:
            batch.append((name, _read(name, encoding), ""))
        except OSError as error:
            batch.append((name, "", f"{error.strerror}."))
        except UnicodeError:
            remedy = "Save it as plain text, or name its encoding, as in --encoding windows-1252."
            batch.append((name, "", f"It is not {encoding} text. {remedy}"))
        size += len(batch[-1][1])
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read(name: str, encoding: str) -> str | bytes:
    from keyx_spark.results import MAX_DOCUMENT_BYTES

    if name == STANDARD_INPUT:
        data = sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1)
    else:
        with open(name, "rb") as file:
            data = file.read(MAX_DOCUMENT_BYTES + 1)
    # What was cut short is refused by the extractor for its size, whatever it holds.
    return data if len(data) > MAX_DOCUMENT_BYTES else data.decode(encoding)


def _print_readable(name: str | None, result: dict[str, Any]) -> None:
    if name:
        print(f"==> {printable(name)} <==")
    for phrase in result.get("explanation", result["keyphrases"]):
        print(f"{phrase['score']:.2f}  {printable(phrase['text'])}")
        if "explanation" in result:
            _print_explanation(phrase)
    if result["status"] != "ok":
        print(f"({result['status']}: {printable(result['detail'])})")
    elif not result["keyphrases"]:
        print("(no keyphrases)")
    if result["keywords"]:
        print("keywords:", printable(", ".join(word["text"] for word in result["keywords"])))
    if name:
        print()


def _print_explanation(phrase: dict[str, Any]) -> None:
    region = f"{phrase['region']} region; " if phrase["region"] else ""
    reasons = ", ".join(f"{name} {amount:+.2f}" for name, amount in phrase["reasons"])
    facts = ", ".join(
        f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in phrase["facts"].items()
    )
    for label, line in (
        ("decision", region + phrase["decided_by"]),
        ("log-odds", reasons),
        ("facts", facts),
    ):
        if line:
            print(f"      {label + ':':9} {printable(line)}")
