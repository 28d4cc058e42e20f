"""Settings as flags and as keys of the `--config` file."""

import argparse
import dataclasses
import difflib
import importlib
import pkgutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import keyx_spark.settings
from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, refuse_unknown, value_type

Groups = Sequence[type[SettingGroup]]
METAVARS = {int: "N", float: "X", str: "TEXT"}


def all_groups() -> list[type[SettingGroup]]:
    """Every group of settings that some command takes."""
    groups = []
    for found in pkgutil.iter_modules(keyx_spark.settings.__path__):
        module = importlib.import_module(f"keyx_spark.settings.{found.name}")
        groups += [
            value
            for value in vars(module).values()
            if isinstance(value, type)
            and issubclass(value, SettingGroup)
            and value.__module__ == module.__name__
            and value.names()
        ]
    return groups


def title(group: type[SettingGroup]) -> str:
    return f"{group.__name__.removesuffix('Settings').lower()} settings"


def help_text(field: dataclasses.Field[Any]) -> str:
    choices = ", ".join(map(str, field.metadata["choices"] or ()))
    return field.metadata["help"] + (f" Choices: {choices}." if choices else "")


def add_flags(parser: argparse.ArgumentParser, groups: Groups) -> None:
    parser.add_argument("--config", metavar="FILE", help="TOML file of settings. Flags win.")
    for group in groups:
        section = parser.add_argument_group(title(group))
        for field in dataclasses.fields(group):
            # An absent flag leaves no value, so that it cannot hide the config file's.
            flag = "--" + field.name.replace("_", "-")
            section.add_argument(flag, default=argparse.SUPPRESS, **_flag_options(field))


def parse(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    """Like `parse_args`, but flags may stand among the paths, and a mistyped one gets a hint."""
    parser.usage = _short_usage(parser)
    arguments, unknown = parser.parse_known_intermixed_args(argv)
    if unknown:
        first = next((word for word in unknown if word.startswith("-")), unknown[0])
        flags = [flag for action in parser._actions for flag in action.option_strings]
        first = first.partition("=")[0]  # its value may be a secret
        close = difflib.get_close_matches(first, flags, n=1, cutoff=0.75)
        remedy = f"Did you mean {close[0]}?" if close else f"See `{parser.prog} --help`."
        raise UsageError(f"Unknown argument {first!r}. {remedy}")
    return arguments


def chosen_values(arguments: argparse.Namespace, groups: Groups) -> dict[str, Any]:
    """The config file's values for these groups, overlaid by the flags."""
    values = (read_config(arguments.config) if arguments.config else {}) | vars(arguments)
    return {name: values[name] for group in groups for name in group.names() if name in values}


def read_config(path: str) -> dict[str, Any]:
    """One file serves every command, so any command's settings may be in it."""
    import tomllib

    try:
        table = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"The config file {path} is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f"The config file {path} is not valid TOML: {error}. "
            'Write one setting per line, such as top_k = 15 or method = "three-way".'
        ) from None
    values = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if isinstance(value, dict):
            raise UsageError(f"{path} has a section [{key}]. Write settings without sections.")
        if name in values:
            raise UsageError(f"{path} sets {name} twice. Keep one.")
        values[name] = value
    refuse_unknown(values, [name for group in all_groups() for name in group.names()])
    return values


def _short_usage(parser: argparse.ArgumentParser) -> str:
    """The usage line without the dozens of optional flags, which bury an error message."""
    formatter = argparse.HelpFormatter(parser.prog)
    needed = [action for action in parser._actions if action.required or not action.option_strings]
    formatter.add_usage(None, needed, [], prefix="")
    return formatter.format_help().strip() + " [options]"


def _flag_options(field: dataclasses.Field[Any]) -> dict[str, Any]:
    kind, repeated = value_type(field)
    choices = field.metadata["choices"]
    text = help_text(field)
    default: Any = field.default
    if default not in (None, ()):
        shown = ",".join(map(str, default)) if repeated else default
        text += f" Default: {str(shown).lower() if kind is bool else shown}."
    common = {"help": text.replace("%", "%%")}
    if kind is bool:
        return common | {"action": argparse.BooleanOptionalAction}
    common["metavar"] = "NAME" if choices else METAVARS[kind]
    if not repeated:
        return common | {"type": kind}
    if kind is str and not choices:  # free text may hold commas
        return common | {"action": "append"}
    return common | {"action": "extend", "type": _comma_separated(kind)}


def _comma_separated(kind: type) -> Callable[[str], list[Any]]:
    def list_of(text: str) -> list[Any]:
        return [kind(item.strip()) for item in text.split(",")]

    list_of.__name__ = f"list of {kind.__name__}"  # argparse puts this name in its error
    return list_of
