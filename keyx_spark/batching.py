"""Sorts the caller's texts into batches of one language and of bounded size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from operator import not_
from typing import Any, NamedTuple

import pyarrow as pa

from keyx_spark.errors import UsageError
from keyx_spark.results import MAX_DOCUMENT_BYTES
from keyx_spark.text.language.codes import language_code
from keyx_spark.text.language.detection import detect_languages

# Large enough to hide Python's cost per batch, and small enough to stay in the processor's cache.
BATCH_CHARACTERS = 400_000
BATCH_DOCUMENTS = 2048

TOO_LARGE = f"The text is larger than {MAX_DOCUMENT_BYTES >> 20} MiB. Split it."
_TEXT_TYPES = (str, bytes, bytearray)


class Texts(NamedTuple):
    """Texts of one language, and where they stood in the input."""

    language: str
    rows: list[int]
    texts: list[str]


class Refusal(NamedTuple):
    row: int
    status: str
    detail: str
    language: str | None = None


def as_list(values: Any, name: str) -> Sequence[Any]:
    """A list, an iterable, a pandas column or an Arrow array, as a sequence."""
    if isinstance(values, str | bytes):
        raise UsageError(f"{name} must be a list. For one document, write [{name[:-1]}].")
    if isinstance(values, pa.Array | pa.ChunkedArray):
        is_text = name == "texts" and values.type in (pa.string(), pa.large_string())
        # As bytes, because Arrow does not check that a string is valid UTF-8 until it is read.
        return (values.cast(pa.large_binary()) if is_text else values).to_pylist()
    return values if isinstance(values, list) else list(values)


def sort_texts(
    texts: Sequence[Any], languages: Sequence[Any] | None, usual: str | None
) -> tuple[list[Texts], list[Refusal]]:
    """The batches to analyse, and the rows that cannot be. `usual` serves rows with no language."""
    if languages is None:
        codes = [usual] * len(texts)
    elif len(languages) == len(texts):
        codes = [(isinstance(tag, str) and language_code(tag)) or usual for tag in languages]
    else:
        raise UsageError(f"There are {len(texts)} texts but {len(languages)} languages.")

    rows, strings, refusals = _readable(texts, codes)
    codes = [codes[row] for row in rows]
    detected = iter(detect_languages(list(compress(strings, map(not_, codes)))))
    by_language: defaultdict[str, list[int]] = defaultdict(list)
    for i, code in enumerate(codes):
        by_language[code or next(detected)].append(i)
    batches = [
        batch
        for language, own in by_language.items()
        for batch in _cut(Texts(language, [rows[i] for i in own], [strings[i] for i in own]))
    ]
    return batches, refusals


def _readable(
    texts: Sequence[Any], codes: list[str | None]
) -> tuple[list[int], list[str], list[Refusal]]:
    """The rows that hold a text, their texts as strings, and the other rows."""
    rows, strings, refusals = [], [], []
    surely_small = MAX_DOCUMENT_BYTES // 4
    for row, text in enumerate(texts):
        if isinstance(text, _TEXT_TYPES):
            if len(text) > surely_small and _is_too_large(text):
                refusals.append(Refusal(row, "too_large", TOO_LARGE, codes[row]))
            else:
                rows.append(row)
                strings.append(text if isinstance(text, str) else text.decode(errors="replace"))
        elif text is None or str(text) in ("nan", "<NA>"):
            refusals.append(Refusal(row, "empty", "The text is null.", codes[row]))
        else:
            detail = f"The text is of type {type(text).__name__}. Give a string."
            refusals.append(Refusal(row, "error", detail, codes[row]))
    return rows, strings, refusals


def _is_too_large(text: str | bytes | bytearray) -> bool:
    if isinstance(text, str) and len(text) <= MAX_DOCUMENT_BYTES:
        text = text.encode(errors="replace")
    return len(text) > MAX_DOCUMENT_BYTES


def _cut(whole: Texts) -> Iterator[Texts]:
    """Batches within both bounds. A text that exceeds them is a batch of its own."""
    before = list(accumulate(map(len, whole.texts), initial=0))
    start = 0
    while start < len(whole.rows):
        fitting = bisect_right(before, before[start] + BATCH_CHARACTERS) - 1
        end = min(max(fitting, start + 1), start + BATCH_DOCUMENTS)
        yield Texts(whole.language, whole.rows[start:end], whole.texts[start:end])
        start = end
