"""`keyx train`: fit a model on documents with gold keyphrases, and write its folder."""

import argparse
import time
from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.model.folder import Model
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.spark import SparkSettings
from keyx_spark.settings.training import ADAPTED_BELOW, TrainingSettings

SETTINGS = (TrainingSettings, CorpusSettings, ExtractionSettings, SparkSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="Corpora with gold keyphrases.")
    parser.add_argument("--out", required=True, metavar="MODEL", help="The folder to write.")


def run(arguments: argparse.Namespace, values: dict[str, Any]) -> None:
    from keyx_spark.spark.corpus import check_ids, read_corpus
    from keyx_spark.spark.model_store import check_model_folder, write_model
    from keyx_spark.spark.session import spark_session
    from keyx_spark.spark.storage import Storage
    from keyx_spark.spark.training import train

    training, extraction = TrainingSettings.pick(values), ExtractionSettings.pick(values)
    started = time.monotonic()
    with spark_session("keyx train", conf=SparkSettings.pick(values).conf()) as spark:
        storage = Storage(spark)
        check_model_folder(storage, arguments.out)
        documents = read_corpus(spark, arguments.inputs, CorpusSettings.pick(values), gold=True)
        check_ids(documents)
        model = train(documents, extraction, training, storage.read_bytes)
        write_model(storage, arguments.out, model)
    print(_summary(model, time.monotonic() - started))
    flags = "--model" if model.has_cascade else "--method supervised --model"
    print(f"The model is in {printable(arguments.out)}. Use it with {flags}.")


def _summary(model: Model, seconds: float) -> str:
    facts = model.manifest["training"]
    verb = "Adapted the starting model to" if "adapted_from" in facts else "Trained on"
    lines = [f"{verb} {facts['documents']:,} documents in {seconds:.0f} s."]
    if facts["unusable_documents"]:
        lines.append(f"Left out {facts['unusable_documents']:,} without gold, empty or too large.")
    if facts["sampled_out"]:
        lines.append(f"Left out {facts['sampled_out']:,} by sampling, to stay within --max-rows.")
    if model.has_cascade and facts.get("known_documents"):
        lines.append(
            f"The cascade left out {facts['known_documents']:,} that the starting model was "
            "trained on. To learn from those again, train with --no-adapt."
        )
    if facts.get("added_trees") == 0:
        lines.append(
            "The cascade is unchanged: adapting showed no clear gain on held-out documents."
        )
    if model.has_cascade and "adapted_from" not in facts and facts["documents"] < ADAPTED_BELOW:
        lines.append("That is few for a new cascade. Compare it with one trained with --adapt.")
    return "\n".join(lines)
