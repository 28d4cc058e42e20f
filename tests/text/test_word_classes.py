import pytest

from keyx_spark import Extractor
from keyx_spark.text.reader import Reader
from keyx_spark.text.word_classes import nominal_terms, telling_terms

TEXT = "We proposed deep kernels that vectorize graphs."


def kept(choose, text, language="en", **settings):
    batch = Reader(Extractor(**settings).recipe.word_lists).read([text], language)
    tokens = batch.documents.tokens[batch.terms.rows["token"][choose(batch)]]
    return [text[token["start"] : token["end"]] for token in tokens]


def test_nominal_terms_are_nouns_and_adjectives():
    assert kept(nominal_terms, "New kernels describe graphs quickly.") == [
        "New",
        "kernels",
        "graphs",
    ]


def test_telling_terms_lack_only_common_verbs():
    assert kept(telling_terms, TEXT) == ["deep", "kernels", "vectorize", "graphs"]
    assert "proposed" in kept(telling_terms, TEXT, stop_words=["we", "that"])


@pytest.mark.parametrize("choose", [nominal_terms, telling_terms])
def test_protected_terms_and_last_words_and_other_languages_stay(choose):
    assert "proposed" in kept(choose, TEXT, protected=["proposed"])
    assert kept(choose, "They visited United Airlines.")[-2:] == ["United", "Airlines"]
    assert kept(choose, "They proposed it.") == ["proposed"]
    assert kept(choose, "भारत सरकार", "hi") == ["भारत", "सरकार"]
