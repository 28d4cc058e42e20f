"""keyx as stages of a `pyspark.ml` Pipeline, and as a SQL function."""

import dataclasses
import os
from typing import Any, Self

import pandas as pd
import pyarrow as pa
from pyspark.ml import Estimator
from pyspark.ml import Model as MLModel
from pyspark.ml.param import Param, Params
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
)
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from keyx_spark.recipe import Recipe
from keyx_spark.results import RESULT_SCHEMA
from keyx_spark.settings.base import SettingGroup, refuse_unknown
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings
from keyx_spark.spark.corpus import select_corpus
from keyx_spark.spark.extraction import RESULT_FIELDS, add_results
from keyx_spark.spark.storage import Storage
from keyx_spark.spark.worker import SharedRecipe, as_series
from keyx_spark.text.word_lists import WordLists

_TEXT_COLUMNS = ("text_col", "language_col", "title_col")
_GOLD_COLUMNS = ("keyphrases_col", "keyphrase_delimiter")


class _Stage(Params, DefaultParamsReadable, DefaultParamsWritable):
    """A stage whose Params are keyx's settings, under the same names."""

    _groups: tuple[type[SettingGroup], ...]

    def __init_subclass__(
        cls, groups: tuple[type[SettingGroup], ...], columns: tuple[str, ...]
    ) -> None:
        cls._groups = (CorpusSettings, *groups)
        fields = [field for field in dataclasses.fields(CorpusSettings) if field.name in columns]
        for field in fields + [field for group in groups for field in dataclasses.fields(group)]:
            setattr(cls, field.name, Param(Params._dummy(), field.name, field.metadata["help"]))

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        defaults = {k: v for group in self._groups for k, v in dataclasses.asdict(group()).items()}
        self._setDefault(**{param.name: defaults[param.name] for param in self.params})
        self.setParams(**settings)

    def setParams(self, **settings: Any) -> Self:
        refuse_unknown(settings, [param.name for param in self.params])
        checked: dict[str, Any] = {}
        for group in self._groups:
            checked |= dataclasses.asdict(group.pick(self._values() | settings))
        return self._set(**{name: checked[name] for name in settings})

    def _values(self) -> dict[str, Any]:
        return {param.name: self.getOrDefault(param) for param in self.params}


class KeyphraseModel(_Stage, MLModel, groups=(ExtractionSettings,), columns=_TEXT_COLUMNS):
    """Adds the result columns, as `extract` does. Made directly, it needs no training.

    It is saved together with its model and word lists, so it loads without their first files.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._files: dict[str, bytes] = {}  # each file that the settings name is read once

    def _transform(self, dataset: DataFrame) -> DataFrame:
        columns = {name: self.getOrDefault(name) for name in _TEXT_COLUMNS}
        return add_results(dataset, self._recipe(dataset.sparkSession), **columns)

    def _recipe(self, spark: SparkSession) -> Recipe:
        def read_bytes(path: str) -> bytes:
            if path not in self._files:
                self._files[path] = Storage(spark).read_bytes(path)
            return self._files[path]

        return Recipe.load(ExtractionSettings.pick(self._values()), read_bytes)

    def _list_files(self) -> dict[str, str]:
        """The word lists that are given as paths."""
        return {
            k: v for k, v in self._values().items() if k in WordLists._fields and isinstance(v, str)
        }

    def write(self) -> DefaultParamsWriter:
        return _ModelWriter(self)

    @classmethod
    def read(cls) -> DefaultParamsReader:
        return _ModelReader(cls)


class KeyphraseExtractor(
    _Stage,
    Estimator,
    groups=(ExtractionSettings, TrainingSettings),
    columns=_TEXT_COLUMNS + _GOLD_COLUMNS,
):
    """Trains a `KeyphraseModel` on a DataFrame with gold keyphrases, as `keyx train` does."""

    def _fit(self, dataset: DataFrame) -> KeyphraseModel:
        from keyx_spark.spark.training import train

        values = self._values()
        columns = CorpusSettings.pick(values | {"id_col": self.uid})  # training needs no ids
        corpus = select_corpus(dataset.withColumn(self.uid, F.lit(0)), columns, gold=True)
        trained = train(
            corpus.withColumn("source", F.lit(0)),
            ExtractionSettings.pick(values),
            TrainingSettings.pick(values),
            Storage(dataset.sparkSession).read_bytes,
        )
        folder = f"trained-{trained.checksum[:12]}"
        model = self._copyValues(KeyphraseModel()).setParams(model=folder)
        model._files = {f"{folder}/{name}": content for name, content in trained.files.items()}
        return model


class _ModelWriter(DefaultParamsWriter):
    def __init__(self, stage: KeyphraseModel) -> None:
        super().__init__(stage)
        # Read now: overwriting deletes the target before anything is written.
        model = stage._recipe(self.sparkSession).model
        self._files = {f"model/{name}": content for name, content in model.files.items()}
        self._files |= {f"{k}.txt": stage._files[path] for k, path in stage._list_files().items()}

    def saveImpl(self, path: str) -> None:
        storage = Storage(self.sparkSession)
        for name, content in self._files.items():
            storage.write_bytes(os.path.join(path, name), content)
        super().saveImpl(path)


class _ModelReader(DefaultParamsReader):
    def load(self, path: str) -> KeyphraseModel:
        stage: KeyphraseModel = super().load(path)
        lists = {name: os.path.join(path, f"{name}.txt") for name in stage._list_files()}
        stage.setParams(model=os.path.join(path, "model"), **lists)
        stage._recipe(self.sparkSession)  # a damaged model is refused now, not at its first use
        return stage


def register_sql(spark: SparkSession, name: str = "keyx_extract", **settings: Any) -> None:
    """Define `name(text)` and `name(text, language)`, which return the result columns as a struct.

    `settings` are those of `Extractor`.
    """
    recipe = Recipe.load(ExtractionSettings.create(**settings), Storage(spark).read_bytes)
    shared = SharedRecipe(spark, recipe)

    def extract(*arguments: pd.Series) -> pd.DataFrame:
        results = shared.extractor().extract(*(pa.array(a, from_pandas=True) for a in arguments))
        return pd.DataFrame({name: as_series(results[name]) for name in RESULT_SCHEMA.names})

    function = F.pandas_udf(extract, T.StructType(RESULT_FIELDS))  # type: ignore[call-overload]
    spark.udf.register(name, function)
