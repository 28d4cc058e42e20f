"""What runs in Spark's Python workers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
import pyarrow as pa

from keyx_spark.results import MAX_DOCUMENT_BYTES, RESULT_SCHEMA

if TYPE_CHECKING:
    from pyspark import Accumulator
    from pyspark.sql import SparkSession

    from keyx_spark.extractor import Extractor
    from keyx_spark.recipe import Recipe

_MOST_EXTRACTORS = 2
# Spark reuses its workers, so these outlive a task. The one used last comes last.
_extractors: dict[tuple[str, ...], "Extractor"] = {}


class SharedRecipe:
    """A recipe that is sent to each executor once, and made an `Extractor` once per worker."""

    def __init__(self, spark: "SparkSession", recipe: "Recipe") -> None:
        self._key = tuple(recipe.fingerprint().values())
        self._broadcast = spark.sparkContext.broadcast(recipe)

    def extractor(self) -> "Extractor":
        from keyx_spark.extractor import Extractor

        if self._key not in _extractors and len(_extractors) == _MOST_EXTRACTORS:
            del _extractors[next(iter(_extractors))]
        extractor = _extractors.pop(self._key, None) or Extractor.from_recipe(self._broadcast.value)
        _extractors[self._key] = extractor
        return extractor


class _ReadyForSpark(pd.arrays.ArrowExtensionArray):
    """An Arrow column that Spark need not convert.

    Spark maps a Python function over every list in a result, only to build the same Arrow lists
    again. That costs about as much as extracting an abstract, so here the mapping is skipped.
    """

    def map(self, *_: Any, **__: Any) -> Self:
        return self


def as_series(column: pa.ChunkedArray) -> pd.Series:
    """A result column in the form that Spark takes back without touching its rows."""
    return pd.Series(_ReadyForSpark(column.combine_chunks()), copy=False)


def label_batches(
    batches: Iterator[pd.DataFrame], recipe: SharedRecipe, bytes_done: "Accumulator[int] | None"
) -> Iterator[pd.DataFrame]:
    """Replace the columns size, text and language by the results. A null size marks padding."""
    for padded in batches:
        batch = padded[padded["size"].notna()].reset_index(drop=True)
        if batch.empty:
            continue
        sizes, texts, languages = (batch.pop(name) for name in ("size", "text", "language"))
        results = _extract(recipe.extractor(), sizes, texts, languages)
        if bytes_done is not None:
            bytes_done.add(int(sizes[sizes <= MAX_DOCUMENT_BYTES].sum()))
        yield batch.assign(**{name: as_series(results[name]) for name in RESULT_SCHEMA.names})


def _extract(
    extractor: "Extractor", sizes: pd.Series, texts: pd.Series, languages: pd.Series
) -> pa.Table:
    codes = [code and code.decode(errors="replace") for code in languages.tolist()]
    documents = texts.tolist()
    # A text over the limit was left behind. Untouched zero bytes take no memory, and stand in.
    for row in sizes.index[sizes > MAX_DOCUMENT_BYTES]:
        documents[row] = bytes(MAX_DOCUMENT_BYTES + 1)
    return extractor.extract(documents, codes)
