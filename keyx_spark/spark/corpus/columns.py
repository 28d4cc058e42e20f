"""Find a corpus's columns among the user's, and give them keyx's names and types."""

import re
from typing import NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from keyx_spark.errors import DataError
from keyx_spark.settings.corpus import CorpusSettings

_TEXT = (T.StringType, T.BinaryType)
_DELIMITERS = r"[;|\r\n\t]"


class _Found(NamedTuple):
    column: Column
    type: T.DataType


def select_corpus(
    table: DataFrame, settings: CorpusSettings, gold: bool = False, name: str = "The DataFrame"
) -> DataFrame:
    """Columns id, text and language, and with `gold` keyphrases. `name` is for messages."""

    def find(setting: str, types: tuple[type, ...], wanted: str, default: str = "") -> _Found:
        column = getattr(settings, setting) or default
        listed = ", ".join(field[:40] for field in table.columns[:60]) or "none"
        remedy = f"Its columns: {listed}. Name the right one with --{setting.replace('_', '-')}."
        paths = _paths(table.schema, column.strip().casefold())
        if len(paths) != 1:
            count = "several columns" if paths else "no column"
            raise DataError(f"{name} has {count} {column!r}. {remedy}")
        found = _Found(F.col(paths[0]), table.select(paths[0]).schema[0].dataType)
        if isinstance(found.type, types):
            return found
        # A column without values is saved with whatever type the writer guessed.
        if table.where(found.column.isNotNull()).isEmpty():
            return _Found(F.lit(None).cast("string"), T.StringType())
        raise DataError(
            f"{name} has {found.type.simpleString()[:80]} in the column {column!r}, which must "
            f"hold {wanted}. {remedy}"
        )

    ids = find("id_col", (T.AtomicType,), "text or numbers").column
    text = find("text_col", _TEXT, "text").column
    if settings.title_col:
        title = find("title_col", (T.AtomicType,), "text").column
        text = F.concat_ws("\n\n", title.cast("string"), text.cast("string"))
    language = F.lit(None)
    has_default = settings.language_col is None and _paths(table.schema, "language")
    if settings.language_col or has_default:
        language = find("language_col", _TEXT, "language codes", default="language").column
    columns = [
        ids.alias("id"),
        text.cast("binary").alias("text"),
        language.cast("string").alias("language"),
    ]
    if gold:
        found = find("keyphrases_col", (T.ArrayType, *_TEXT), "a list of phrases or one string")
        if isinstance(found.type, T.ArrayType) and not _holds_text(found.type):
            raise DataError(
                f"{name} has {found.type.simpleString()[:80]} in the column "
                f"{settings.keyphrases_col!r}, which must hold a list of strings. If the phrases "
                f"are a field of it, pass --keyphrases-col {settings.keyphrases_col}.FIELD."
            )
        columns.append(_phrases(table, found, settings.keyphrase_delimiter).alias("keyphrases"))
    return table.select(columns)


def _holds_text(array: T.ArrayType) -> bool:
    return isinstance(array.elementType, T.AtomicType | T.NullType)


def _paths(fields: T.DataType, name: str) -> list[str]:
    """Quoted paths of the fields with this name in any case. Dots lead into nested fields."""
    if isinstance(fields, T.ArrayType):
        fields = fields.elementType
    paths = []
    for field in fields if isinstance(fields, T.StructType) else ():
        quoted = "`" + field.name.replace("`", "``") + "`"
        own = field.name.strip("\ufeff").strip().casefold()
        if own == name:
            paths.append(quoted)
        elif name.startswith(own + "."):
            paths += [f"{quoted}.{rest}" for rest in _paths(field.dataType, name[len(own) + 1 :])]
    return paths


def _phrases(table: DataFrame, found: _Found, delimiter: str | None) -> Column:
    if isinstance(found.type, T.ArrayType):
        phrases = found.column.cast("array<string>")
    else:
        # A line break and a tab continue a phrase, as in the Inspec corpus.
        text = _stripped(F.regexp_replace(found.column.cast("string"), r"\r?\n\t", " "))
        # pandas and JSON encoders save a list as ['a', 'b'].
        listed = F.when(text.rlike(r"(?s)^\[.*\]$"), F.from_json(text, "array<string>"))
        if delimiter is not None:
            pattern = re.escape(delimiter)
        else:
            delimited = table.where(listed.isNull() & text.rlike(_DELIMITERS))
            pattern = "," if delimited.isEmpty() else _DELIMITERS
        phrases = F.coalesce(listed, F.split(text, pattern))
    return F.filter(F.transform(phrases, _stripped), lambda phrase: phrase != "")


def _stripped(text: Column) -> Column:
    return F.btrim(text, F.lit(" \t\r\n\xa0\ufeff"))
