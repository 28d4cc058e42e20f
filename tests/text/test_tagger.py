import os
from importlib.util import find_spec

import pytest

from keyx_spark.errors import UsageError
from keyx_spark.text import tagger
from keyx_spark.text.tagger import noun_adjective_spans, require_tagger

needs_model = pytest.mark.skipif(
    find_spec("en_core_web_sm") is None and "CI" not in os.environ, reason="needs en_core_web_sm"
)


@pytest.mark.parametrize(
    ("installed", "advice"),
    [((), r"keyx-spark\[tagger\]"), (("spacy",), "spacy download fr_core_news_sm")],
)
def test_what_is_missing_is_named(monkeypatch, installed, advice):
    monkeypatch.setattr(tagger, "find_spec", lambda name: name if name in installed else None)
    with pytest.raises(UsageError, match=advice):
        require_tagger("fr")


@pytest.mark.integration
@needs_model
def test_spans_are_nouns_names_and_adjectives():
    texts = ["😀 Large networks in\r\nLondon quickly learn hard tasks.", "", "and \ud800 but"]
    first, empty, odd = noun_adjective_spans(texts, "en")
    found = [texts[0][start:end] for start, end in first if start > 0]
    assert found == ["Large", "networks", "London", "hard", "tasks"]
    assert empty.shape == (0, 2)
    assert {(0, 3), (6, 9)}.isdisjoint(map(tuple, odd))


@pytest.mark.integration
@needs_model
def test_a_text_beyond_spacys_limit():
    text = ("The engine stopped." + " " * 2000) * 510 + "We bought a new turbine."
    (spans,) = noun_adjective_spans([text], "en")
    assert [text[start:end] for start, end in spans] == ["engine"] * 510 + ["new", "turbine"]
