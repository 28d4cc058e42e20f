"""Choose a command, run it, and turn what goes wrong into a message and an exit code."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from keyx_spark import __version__
from keyx_spark.cli import options
from keyx_spark.cli.terminal import printable
from keyx_spark.errors import KeyxError, RunError

COMMANDS = {
    "demo": "Index the bundled sample and show the result.",
    "extract": "Print the keyphrases of files or standard input. Needs no Spark and no Java.",
    "index": "Label a corpus and publish it as a new run of an index.",
    "show": "Print an index's summary and documents.",
    "train": "Train a model on documents with gold keyphrases.",
    "evaluate": "Score methods against gold keyphrases.",
    "graph": "Find an index's main phrases, related phrases and topics.",
    "report": "Write an HTML report of an index.",
    "export": "Send an index to a search engine or to files.",
}
# What a shell reports for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run `keyx ARGV` and return its exit code."""
    if argv is None:
        argv = sys.argv[1:]
        _tune_process(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(list(argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (KeyxError, OSError) as error:
        lines = map(printable, str(error).split("\n"))
        print("keyx:", "\n".join(lines), file=sys.stderr)
        return error.exit_code if isinstance(error, KeyxError) else RunError.exit_code
    return 0


def _tune_process(argv: Sequence[str]) -> None:
    """Save a quarter of a short run's time, where keyx has the process to itself."""
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # and none is worth collecting at the end
    if argv[:1] == ["extract"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads that spin


def _run(argv: list[str]) -> None:
    name = argv[0] if argv and argv[0] in COMMANDS else _overview().parse_args(argv[:1]).command
    # Only this command is imported, so `keyx extract` pays for neither Spark nor pandas.
    command = importlib.import_module(f"keyx_spark.cli.{name}")
    parser = argparse.ArgumentParser(f"keyx {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    options.add_flags(parser, command.SETTINGS)
    arguments = options.parse(parser, argv[1:])
    values = options.chosen_values(arguments, command.SETTINGS)
    for group in command.SETTINGS:  # a wrong setting is reported before anything slow starts
        group.pick(values)
    command.run(arguments, values)


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "keyx",
        description="Keywords and keyphrases for every document of a corpus.",
        epilog="`keyx COMMAND --help` lists a command's settings.",
    )
    parser.add_argument("--version", action="version", version=f"keyx {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
