"""Trains the bundled model through the same Spark path as `keyx train`."""

import functools
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from keyx_spark.model.cascade_training import fit_cascade
from keyx_spark.model.folder import KEYWORD_CLASSIFIER, Model
from keyx_spark.model.keyword_classifier import fit_keyword_classifier
from keyx_spark.model.rows import KeywordRows
from keyx_spark.model.training import assemble
from keyx_spark.recipe import Recipe
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.corpus import read_corpus
from keyx_spark.spark.model_store import write_model
from keyx_spark.spark.session import spark_session
from keyx_spark.spark.storage import Storage
from keyx_spark.spark.training import collector
from keyx_spark.text.word_lists import WordLists
from model_building.corpora import PAPER_1_TRAINING, ROOT, TRAINING, path_of

# Training from scratch needs no model, so this works when the bundled one is missing or stale.
BLANK = Recipe(ExtractionSettings(), Model.create({}, features={}), WordLists())


def build_bundled_model(folder: Path) -> Model:
    """Paper 1's classifier learns from that paper's corpora, and the cascade from all."""
    settings = TrainingSettings()
    with spark_session("keyx build-model") as spark:

        def read(*names: str) -> DataFrame:
            paths = [path_of(folder, name) for name in names]
            return read_corpus(spark, paths, CorpusSettings(), gold=True).drop("id")

        with collector(read(*PAPER_1_TRAINING), settings) as (collect, _, _):
            rows = collect(KeywordRows(BLANK))
        classifier = fit_keyword_classifier(rows["features"], rows["label"], seed=settings.seed)
        corpora = [
            read(*names).withColumn("source", F.lit(i)) for i, names in enumerate(TRAINING.values())
        ]
        corpus = functools.reduce(DataFrame.unionByName, corpora)
        with collector(corpus, settings) as (collect, documents, counts):
            files = fit_cascade(collect, BLANK, settings.seed) | {
                KEYWORD_CLASSIFIER: classifier.data
            }
        facts = {"corpora": TRAINING, "documents": len(documents), "seed": settings.seed, **counts}
        model = assemble(files, documents, BLANK, classifier.kind, facts)
        write_model(Storage(spark), str(ROOT / "keyx_spark" / "model" / "bundled"), model)
    return model
