"""Both papers' keywords from raw text, in plain Python around the tests' networkx oracles.

They build no phrases and detect no language, so they do less than Extractor.
"""

import re
from collections.abc import Callable
from itertools import compress

import numpy as np

from keyx_spark.model.folder import bundled_model
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text.language.profile import language_profile
from tests.oracles import graph

_DEFAULTS = ExtractionSettings()


def plain_method(method: str) -> Callable[[list[str]], list[list[str]]]:
    classifier = bundled_model().keyword_classifier

    def three_way(text: str) -> list[str]:
        return graph.three_way_keywords(_sentences(text), _DEFAULTS.threshold, _DEFAULTS.top_words)

    def supervised(text: str) -> list[str]:
        features = graph.keyword_features(_sentences(text))
        accepted = classifier.probabilities(np.array([*features.values()]).reshape(-1, 6)) > 0.5
        return list(compress(features, accepted))

    keywords = {"three-way": three_way, "supervised": supervised}[method]
    return lambda texts: list(map(keywords, texts))


def _sentences(text: str) -> list[list[str]]:
    english = language_profile("en")
    sentences = (re.findall(r"[^\W\d_]+", part) for part in re.split(r"[.!?]\s", text.lower()))
    content = ([word for word in words if word not in english.stop_words] for words in sentences)
    return [english.stem(words) for words in content if words]
