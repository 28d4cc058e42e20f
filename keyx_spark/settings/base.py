"""How a setting is declared and checked. Groups of settings are frozen dataclasses."""

import dataclasses
import difflib
import os
import types
import typing
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Self

from keyx_spark.errors import UsageError

# A flag gives a path; Python and the config file may also give the entries themselves.
PathOrEntries = str | tuple[str, ...] | None


def setting(
    default: Any,
    help: str,
    *,
    choices: Collection[str] | None = None,
    minimum: float | None = None,
    maximum: float | None = None,
) -> Any:
    """Declare a field of a `SettingGroup`. Its annotation gives the type."""
    metadata = {"help": help, "choices": choices, "minimum": minimum, "maximum": maximum}
    return dataclasses.field(default=default, metadata=metadata)


def value_type(field: dataclasses.Field[Any]) -> tuple[type, bool]:
    """The type of a setting's values, and whether it holds a tuple of them."""
    annotation: Any = field.type
    if isinstance(annotation, types.UnionType):
        annotation = typing.get_args(annotation)[0]
    if typing.get_origin(annotation) is tuple:
        return typing.get_args(annotation)[0], True
    return annotation, False


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            remedy = f"Did you mean {close[0]}?" if close else f"Known: {', '.join(sorted(known))}."
            raise UsageError(f"Unknown setting {name!r}. {remedy}")


@dataclasses.dataclass(frozen=True)
class SettingGroup:
    """Settings of type bool, int, float or str, optional (`X | None`) or repeated (`tuple`)."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if value is None and field.default is None:
                continue
            kind, repeated = value_type(field)
            if repeated or (field.type == PathOrEntries and isinstance(value, list | tuple)):
                values = value if isinstance(value, list | tuple) else [value]
                value = tuple(_checked(field, kind, item) for item in values)
            else:
                value = _checked(field, kind, value)
            object.__setattr__(self, field.name, value)

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in dataclasses.fields(cls)]

    @classmethod
    def create(cls, **values: Any) -> Self:
        """The group with these values; an unknown name is an error."""
        refuse_unknown(values, cls.names())
        return cls(**values)

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """The group with those of the values that belong to it."""
        return cls(**{name: values[name] for name in cls.names() if name in values})


def _checked(field: dataclasses.Field[Any], kind: type, value: Any) -> Any:
    if kind is str and isinstance(value, os.PathLike):
        value = os.fspath(value)
    elif kind is float and type(value) is int:
        value = float(value)
    elif hasattr(value, "item"):  # a numpy scalar
        value = value.item()
    if type(value) is not kind:
        wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
        raise UsageError(f"{field.name} must be {wanted[kind]}, not {value!r}.")
    choices, minimum, maximum = (field.metadata[key] for key in ("choices", "minimum", "maximum"))
    if choices is not None and value not in choices:
        raise UsageError(f"{field.name} must be one of {', '.join(choices)}, not {value!r}.")
    if minimum is not None and not value >= minimum:
        raise UsageError(f"{field.name} must be at least {minimum}, not {value!r}.")
    if maximum is not None and not value <= maximum:
        raise UsageError(f"{field.name} must be at most {maximum}, not {value!r}.")
    return value
