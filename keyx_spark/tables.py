"""Writes results as Arrow tables, straight from buffers: `pyarrow.array` would import pandas."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from keyx_spark import ragged
from keyx_spark.batching import Refusal
from keyx_spark.kernels import Array
from keyx_spark.methods.outcome import Outcome
from keyx_spark.ragged import Ranking
from keyx_spark.results import KEYPHRASE, KEYWORD, REGIONS, RESULT_SCHEMA
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text import shape
from keyx_spark.text.controls import admitted
from keyx_spark.text.documents import Documents, spell_keys
from keyx_spark.text.reader import Batch
from keyx_spark.text.spelling import spell

_NO_WORDS = "The text has no words."
_REPLACED = "Parts of the text are not valid UTF-8, and were read as U+FFFD."


def result_table(
    batch: Batch, texts: list[str], outcome: Outcome, settings: ExtractionSettings
) -> pa.Table:
    documents = batch.documents
    lettered = documents.words["shape"][documents.tokens["word"]] & shape.HAS_LETTER
    is_empty = ragged.reduce_lists(np.maximum, lettered, documents.first) == 0
    is_empty &= ragged.sizes(outcome.keyphrases.first) == 0
    is_damaged = np.fromiter(("\ufffd" in text for text in texts), bool, len(texts))

    allowed = admitted(batch.controls.filter, batch.terms.rows["key"])
    keywords = outcome.keywords.keep(allowed[outcome.keywords.row]).top(settings.top_words)
    phrases = outcome.keyphrases
    phrases = phrases.keep(phrases.score >= settings.min_score).top(settings.top_k)
    columns = [
        _labels(["ok", "empty"], is_empty),
        _labels([None, _REPLACED, _NO_WORDS], np.maximum(2 * is_empty, is_damaged)),
        _labels([documents.lexicon.language], np.zeros(len(texts), np.int64)),
        _lists(keywords.first, KEYWORD, _keyword_fields(batch, keywords)),
        _lists(phrases.first, KEYPHRASE, _keyphrase_fields(batch, outcome, phrases)),
    ]
    return pa.Table.from_arrays(columns, schema=RESULT_SCHEMA)


def refusal_table(refusals: Sequence[Refusal]) -> pa.Table:
    rows, first = np.arange(len(refusals)), np.zeros(len(refusals) + 1, np.int64)
    columns = [
        _labels([getattr(refusal, name) for refusal in refusals], rows)
        for name in ("status", "detail", "language")
    ]
    for item in (KEYWORD, KEYPHRASE):
        columns.append(_lists(first, item, [pa.nulls(0, field.type) for field in item]))
    return pa.Table.from_arrays(columns, schema=RESULT_SCHEMA)


def in_input_order(tables: list[pa.Table], rows: list[int]) -> pa.Table:
    """One table of these, whose rows stood at `rows` in the input."""
    table, order = pa.concat_tables(tables), np.argsort(np.array(rows, np.int64), kind="stable")
    is_ordered = (order == np.arange(len(order))).all()
    return table if is_ordered else table.take(_numbers(order, np.int64))


def _keyword_fields(batch: Batch, keywords: Ranking) -> list[pa.Array]:
    token = batch.terms.rows["token"][keywords.row]
    return [_texts(batch.documents, token, token), _numbers(keywords.score, np.float64)]


def _keyphrase_fields(batch: Batch, outcome: Outcome, phrases: Ranking) -> list[pa.Array]:
    documents, rows = batch.documents, outcome.candidates[phrases.row]
    token, last = rows["token"], rows["token"] + rows["length"] - 1
    offset = ragged.spread(documents.char_first[:-1], phrases.first)
    keys = _strings(*spell_keys(documents, token, rows["length"]))
    if preferred := batch.controls.preferred_keys:
        given = pa.array(map(preferred.get, rows["key"].tolist()), pa.string())
        keys = given.fill_null(keys)
    regions = outcome.regions
    return [
        _texts(documents, token, last),
        keys,
        _numbers(phrases.score, np.float64),
        pa.nulls(len(rows), pa.string())
        if regions is None
        else _labels(REGIONS, regions[phrases.row]),
        _numbers(rows["count"], np.int32),
        _numbers(documents.tokens["start"][token] - offset, np.int32),
        _numbers(documents.tokens["end"][last] - offset, np.int32),
    ]


def _texts(documents: Documents, first_token: Array, last_token: Array) -> pa.Array:
    starts, ends = documents.tokens["start"][first_token], documents.tokens["end"][last_token]
    return _strings(*spell(documents.chars, documents.classes, starts, ends))


def _labels(labels: Sequence[str | None], chosen: Array) -> pa.Array:
    """The label that each row has chosen."""
    encoded = [(label or "").encode(errors="replace") for label in labels]
    padded = np.array(encoded or [b""], "S")[chosen.astype(np.int64)].view(np.uint8)
    lengths = np.array([len(label) for label in encoded], np.int64)[chosen.astype(np.int64)]
    return _strings(padded[padded > 0], ragged.first_of(lengths), valid=lengths > 0)


def _strings(data: Array, offsets: Array, valid: Array | None = None) -> pa.Array:
    validity = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    buffers = [validity, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _numbers(values: Array, kind: type) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values, kind))
    return pa.Array.from_buffers(pa.from_numpy_dtype(kind), len(values), [None, buffer])


def _lists(first: Array, item: pa.StructType, fields: list[pa.Array]) -> pa.Array:
    items = pa.Array.from_buffers(item, len(fields[0]), [None], children=fields)
    buffers = [None, pa.py_buffer(first.astype(np.int32))]
    return pa.Array.from_buffers(pa.list_(item), len(first) - 1, buffers, children=[items])
