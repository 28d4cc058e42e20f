"""Carries the caller's columns through mapInPandas unchanged, by packing each into bytes.

pandas would turn a long column with a null into floats, NaN into null, and fail on invalid UTF-8
or a timestamp beyond the year 2262. Bytes pass through it untouched.
"""

from collections.abc import Callable

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql import types as T

_Codec = tuple[T.DataType, Callable[[Column], Column], Callable[[Column], Column]]

# Types that JSON would round or reinterpret: each one's stand-in, and the ways there and back.
_STAND_INS: dict[type, _Codec] = {
    T.TimestampType: (T.LongType(), F.unix_micros, F.timestamp_micros),
    T.DateType: (T.IntegerType(), F.unix_date, F.date_from_unix_date),
    T.TimestampNTZType: (
        T.StringType(),
        lambda c: c.cast("string"),
        lambda c: c.cast("timestamp_ntz"),
    ),
    T.NullType: (T.StringType(), lambda c: c.cast("string"), lambda _: F.lit(None)),
}
_TEXT = (T.StringType, T.CharType, T.VarcharType, T.BinaryType)
_LITERALS = (
    (_TEXT, "''"),
    ((T.NumericType, T.BooleanType), "false"),
    ((T.TimestampType, T.DateType), "date'1970-01-01'"),
    ((T.TimestampNTZType,), "timestamp_ntz'1970-01-01'"),
    ((T.DayTimeIntervalType,), "interval '0' day"),
)


def pack(column: Column, field: T.StructField) -> Column:
    kind = field.dataType
    if isinstance(kind, _TEXT):
        return column.cast("binary")
    if isinstance(kind, T.IntegralType):
        return column.cast("string").cast("binary")
    return F.to_json(F.struct(_for_json(column, kind).alias("value"))).cast("binary")


def unpack(packed: Column, field: T.StructField) -> Column:
    """The column that `pack` was given, with its name, type and metadata."""
    kind = field.dataType
    if isinstance(kind, _TEXT):
        column = packed.cast(kind)
    elif isinstance(kind, T.IntegralType):
        column = packed.cast("string").cast(kind)
    else:
        schema = T.StructType([T.StructField("value", _json_type(kind))])
        parsed = F.from_json(packed.cast("string"), schema, {"mode": "FAILFAST"})
        column = _from_json(parsed["value"], kind)
    return _declared(column, kind, field.nullable).alias(field.name, metadata=field.metadata)


def _entries(kind: T.MapType) -> T.ArrayType:
    """JSON has only strings as keys, so a map travels as the list of its entries."""
    entry = T.StructType().add("key", kind.keyType, False)
    return T.ArrayType(entry.add("value", kind.valueType, kind.valueContainsNull), False)


def _json_type(kind: T.DataType) -> T.DataType:
    if isinstance(kind, T.MapType):
        return _json_type(_entries(kind))
    if isinstance(kind, T.ArrayType):
        return T.ArrayType(_json_type(kind.elementType))
    if isinstance(kind, T.StructType):
        return T.StructType([T.StructField(f.name, _json_type(f.dataType)) for f in kind])
    if isinstance(kind, _TEXT):
        return T.BinaryType()
    return _STAND_INS[type(kind)][0] if type(kind) in _STAND_INS else kind


def _for_json(column: Column, kind: T.DataType) -> Column:
    if isinstance(kind, T.MapType):
        return _for_json(F.map_entries(column), _entries(kind))
    if isinstance(kind, T.ArrayType):
        return F.transform(column, lambda item: _for_json(item, kind.elementType))
    if isinstance(kind, T.StructType):
        fields = [_for_json(column[f.name], f.dataType).alias(f.name) for f in kind]
        return F.when(column.isNotNull(), F.struct(*fields))
    if isinstance(kind, _TEXT):
        return column.cast("binary")
    return _STAND_INS[type(kind)][1](column) if type(kind) in _STAND_INS else column


def _from_json(column: Column, kind: T.DataType) -> Column:
    def part(value: Column, kind: T.DataType, nullable: bool) -> Column:
        return _declared(_from_json(value, kind), kind, nullable)

    if isinstance(kind, T.MapType):
        return F.map_from_entries(_from_json(column, _entries(kind)))
    if isinstance(kind, T.ArrayType):
        return F.transform(column, lambda item: part(item, kind.elementType, kind.containsNull))
    if isinstance(kind, T.StructType):
        fields = [
            part(column[f.name], f.dataType, f.nullable).alias(f.name, metadata=f.metadata)
            for f in kind
        ]
        return F.when(column.isNotNull(), F.struct(*fields))
    if isinstance(kind, _TEXT):
        return column.cast(kind)
    return _STAND_INS[type(kind)][2](column) if type(kind) in _STAND_INS else column


def _declared(column: Column, kind: T.DataType, nullable: bool) -> Column:
    """A column that holds no null, declared so again: a fallback is the only way to tell Spark."""
    fallback = None if nullable else _any_value(kind)
    return column if fallback is None else F.coalesce(column, fallback)


def _any_value(kind: T.DataType) -> Column | None:
    """A value of this type that Spark knows not to be null, if there is a way to write one."""
    if isinstance(kind, T.ArrayType):
        return F.array().cast(kind)
    if isinstance(kind, T.MapType):
        return F.create_map().cast(kind)
    if isinstance(kind, T.StructType):
        values = [F.lit(None) if f.nullable else _any_value(f.dataType) for f in kind]
        known = [value for value in values if value is not None]
        return F.struct(*known).cast(kind) if len(known) == len(values) else None
    literals = (sql for kinds, sql in _LITERALS if isinstance(kind, kinds))
    return next((F.expr(sql).cast(kind) for sql in literals), None)
