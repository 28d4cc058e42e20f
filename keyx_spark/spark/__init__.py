"""keyx on Spark. Names load on first use, so that importing a submodule costs no pyspark."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from keyx_spark.spark.extraction import extract
    from keyx_spark.spark.ml import KeyphraseExtractor, KeyphraseModel, register_sql
    from keyx_spark.spark.runs import read_index

__all__ = ["KeyphraseExtractor", "KeyphraseModel", "extract", "read_index", "register_sql"]

_MODULES = {"extract": "extraction", "read_index": "runs"}


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.{_MODULES.get(name, 'ml')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
