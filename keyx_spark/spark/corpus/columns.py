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
    table: DataFrame, settings: CorpusSettings, gold: bool = False, name: str = ""
) -> DataFrame:
    """Columns id, text and language, and with `gold` keyphrases. `name` is the input's path."""
    find = _Finder(table, name)
    ids = find(settings.id_col, "id_col", (T.AtomicType,), "text or numbers").column
    text, language = text_and_language(table, settings, name)
    columns = [ids.alias("id"), text.alias("text"), language.alias("language")]
    if gold:
        wanted = "a list of phrases or one string"
        found = find(settings.keyphrases_col, "keyphrases_col", (T.ArrayType, *_TEXT), wanted)
        columns.append(_phrases(table, found, settings.keyphrase_delimiter).alias("keyphrases"))
    return table.select(columns)


def text_and_language(
    table: DataFrame, settings: CorpusSettings, name: str = ""
) -> tuple[Column, Column]:
    """The text to analyse, as bytes, since invalid UTF-8 would fail a task; and its language."""
    find = _Finder(table, name)
    text = find(settings.text_col, "text_col", _TEXT, "text").column
    if settings.title_col:
        title = find(settings.title_col, "title_col", (T.AtomicType,), "text").column
        text = F.concat_ws("\n\n", title.cast("string"), text.cast("string"))
    language, column = F.lit(None), settings.language_col
    if column or (column is None and _paths(table.schema, "language")):
        language = find(column or "language", "language_col", _TEXT, "language codes").column
    return text.cast("binary"), language.cast("string")


class _Finder(NamedTuple):
    table: DataFrame
    input: str  # empty for a caller's own DataFrame

    def __call__(self, name: str, setting: str, types: tuple[type, ...], wanted: str) -> _Found:
        """The column that a setting names, which must be of one of the types."""
        table, subject = self.table, self.input or "The DataFrame"
        listed = ", ".join(column[:40] for column in table.columns[:60]) or "none"
        spelled = "--" + setting.replace("_", "-") if self.input else setting
        remedy = f"Its columns: {listed}. Name the right one with {spelled}."
        paths = _paths(table.schema, name.strip().casefold())
        if len(paths) != 1:
            count = "several columns" if paths else "no column"
            raise DataError(f"{subject} has {count} {name!r}. {remedy}")
        column, kind = F.col(paths[0]), table.select(paths[0]).schema[0].dataType
        item = kind.elementType if isinstance(kind, T.ArrayType) else kind
        if isinstance(kind, types) and isinstance(item, T.AtomicType | T.NullType):
            return _Found(column, kind)
        # A column without values is saved with whatever type the writer guessed.
        if not table.isStreaming and table.where(column.isNotNull()).isEmpty():
            return _Found(F.lit(None).cast("string"), T.StringType())
        raise DataError(
            f"{subject} has {kind.simpleString()[:80]} in the column {name!r}, which must hold "
            f"{wanted}. {remedy}"
        )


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
