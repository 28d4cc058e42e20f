"""The trained parts of the cascade, loaded once per model."""

import weakref
from typing import NamedTuple

from keyx_spark.errors import DataError
from keyx_spark.methods.cascade.columns import CHEAP_FEATURES, RANKER_FEATURES, WORD_FEATURES
from keyx_spark.methods.cascade.memory import Memory
from keyx_spark.model.folder import GATE_FILE, MEMORY_FILE, RANKER_FILE, WORDS_FILE, Model
from keyx_spark.model.forest import Forest

FEATURES = {"words": [*WORD_FEATURES], "gate": [*CHEAP_FEATURES], "ranker": [*RANKER_FEATURES]}


class Parts(NamedTuple):
    words: Forest
    gate: Forest
    ranker: Forest
    memory: Memory


_loaded: weakref.WeakKeyDictionary[Model, Parts] = weakref.WeakKeyDictionary()


def parts_of(model: Model) -> Parts:
    if model not in _loaded:
        if any(model.manifest["features"][name] != FEATURES[name] for name in FEATURES):
            raise DataError("The model has other features than this keyx computes. Train it again.")
        words, gate, ranker = (Forest(model.files[n]) for n in (WORDS_FILE, GATE_FILE, RANKER_FILE))
        _loaded[model] = Parts(words, gate, ranker, Memory(model.array(MEMORY_FILE)))
    return _loaded[model]
