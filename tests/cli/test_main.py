import os
import sys
import types

import pytest

from keyx_spark.cli.main import COMMANDS, main
from keyx_spark.errors import DataError, RunError, UsageError


@pytest.fixture
def raising(monkeypatch):
    """Run a command that raises the given error, and return the exit code."""

    def raising(error):
        def run(arguments, values):
            raise error

        command = types.SimpleNamespace(SETTINGS=(), add_arguments=lambda parser: None, run=run)
        monkeypatch.setitem(sys.modules, "keyx_spark.cli.demo", command)
        return main(["demo"])

    return raising


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: keyx {command}" in capsys.readouterr().out


@pytest.mark.parametrize("argv", [[], ["idnex"], ["index"], ["extract", "--top-k", "many"]])
def test_bad_usage_exits_with_2(argv, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    assert len(capsys.readouterr().err.splitlines()) <= 3


@pytest.mark.parametrize(("kind", "code"), [(RunError, 1), (UsageError, 2), (DataError, 3)])
def test_an_error_is_one_safe_message_with_its_exit_code(raising, capsys, kind, code):
    assert raising(kind("No \x1b[2Jgood.")) == code
    assert capsys.readouterr() == ("", "keyx: No \\x1b[2Jgood.\n")


def test_an_interrupt_is_quiet(raising, capsys):
    assert raising(KeyboardInterrupt()) == 130
    assert capsys.readouterr() == ("", "")


def test_a_closed_pipe_is_quiet(raising, capsys, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert raising(BrokenPipeError()) == 141
        print("left in the buffer", file=pipe, flush=True)
    assert capsys.readouterr().err == ""
