"""`keyx evaluate INPUT...`"""

import argparse
import json
import posixpath
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.errors import UsageError
from keyx_spark.evaluation.systems import list_systems
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.evaluation import EvaluationSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.spark import SparkSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.storage import Storage

SETTINGS = (EvaluationSettings, ExtractionSettings, TrainingSettings, CorpusSettings, SparkSettings)

# Each of these flags, given again, adds to a list instead of replacing its value.
PLURALS = {
    "method": "methods",
    "model": "models",
    "threshold": "thresholds",
    "top_words": "word_counts",
    "classifier": "classifiers",
}
# How each kind of output starts.
SIGNATURES = {
    ".json": b'{\n "format_version"',
    ".html": b"<!doctype html>",
    ".htm": b"<!doctype html>",
}


class _StoreAndRemember(argparse.Action):
    def __call__(self, _: Any, namespace: argparse.Namespace, value: Any, __: Any = None) -> None:
        setattr(namespace, self.dest, value)
        vars(namespace).setdefault("given", {}).setdefault(self.dest, []).append(value)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="Corpus with gold keyphrases.")
    parser.add_argument(
        "--out",
        action="append",
        default=[],
        metavar="FILE",
        help="Also write the page to a .html file, or all figures to a .json one. May be repeated.",
    )
    parser.add_argument("--json", action="store_true", help="Print JSON instead of tables.")
    parser.register("action", None, _StoreAndRemember)


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    values = _with_plurals(values, arguments)
    settings, training = EvaluationSettings.pick(values), TrainingSettings.pick(values)
    idle = [name for name in ("folds", "classifier", "adapt", "cascade") if name in arguments]
    if idle and not settings.cross_validate:
        raise UsageError(
            f"--{idle[0]} takes effect only with --cross-validate. To score a model that is "
            "already trained, name it with --model."
        )
    classifiers = [
        TrainingSettings(classifier=name).classifier
        for name in values.get("classifiers", [training.classifier])
    ]
    systems = list_systems(settings, ExtractionSettings.pick(values), classifiers)
    for path in arguments.out:
        if _suffix(path) not in SIGNATURES:
            raise UsageError(f"--out {path} must end in .html or .json, to say what to write.")

    from keyx_spark.cli.evaluate_output import summary_text
    from keyx_spark.evaluation.page import render
    from keyx_spark.evaluation.summary import summarise
    from keyx_spark.spark.evaluation import evaluate
    from keyx_spark.spark.session import spark_session

    with spark_session("keyx evaluate", conf=SparkSettings.pick(values).conf()) as spark:
        storage = Storage(spark)
        for path in arguments.out:
            _refuse_foreign(storage, path)
        detailed = bool(arguments.out or arguments.json)
        summary = summarise(evaluate(spark, arguments.inputs, systems, values, detailed))
        as_json = json.dumps(summary, indent=1)
        print(as_json if arguments.json else summary_text(summary))
        for path in arguments.out:
            is_json = _suffix(path) == ".json"
            storage.write_bytes(path, f"{as_json}\n".encode() if is_json else render(summary))
            if not arguments.json:
                print(f"Wrote {printable(path)}")


def _with_plurals(values: dict[str, Any], arguments: argparse.Namespace) -> dict[str, Any]:
    """A flag such as `--method` adds to `--methods`, and overrides the config file's list."""
    values, given = dict(values), getattr(arguments, "given", {})
    for single, plural in PLURALS.items():
        chosen = [*getattr(arguments, plural, ()), *given.get(single, ())]
        if len(chosen) > 1 or (chosen and plural in values):
            values[plural] = chosen
        elif chosen and single in ("method", "model"):
            # Naming one asks for it to be scored, even beside ready-made predictions.
            values[plural] = chosen
    return values


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _refuse_foreign(storage: Storage, path: str) -> None:
    """Only an earlier evaluation may be replaced: a corpus is a .json file too."""
    if storage.is_folder(path):
        raise UsageError(f"--out {path} is a folder. Name a file.")
    content = storage.read_bytes(path) if storage.exists(path) else b""
    if content and not content.startswith(SIGNATURES[_suffix(path)]):
        raise UsageError(f"{path} exists and is no evaluation. Choose another name, or remove it.")
