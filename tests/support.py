"""What the tests of the core share."""

import functools

from keyx_spark import Extractor
from keyx_spark.text import gap
from keyx_spark.text.reader import Reader
from keyx_spark.text.word_lists import WordLists

_READER = Reader(WordLists())


@functools.cache
def extractor(**settings):
    """One that returns all it finds, so that no test depends on a model's ranking."""
    return Extractor(**{"top_k": 500, "top_words": 500, **settings})


def result(text, language="en", **settings):
    row = extractor(**settings).extract([text], [language]).to_pylist()[0]
    assert row["status"] != "error", row["detail"]
    return row


def phrases(text, language="en", **settings):
    """The keyphrases by their text."""
    return {phrase["text"]: phrase for phrase in result(text, language, **settings)["keyphrases"]}


def keys(text, language="en", **settings):
    return [phrase["key"] for phrase in result(text, language, **settings)["keyphrases"]]


def keywords(text, language="en", **settings):
    return [word["text"] for word in result(text, language, **settings)["keywords"]]


def read(texts, language="en"):
    return _READER.read(texts, language)


def pieces(text, language="en", end=gap.PHRASE):
    """The text's phrases or sentences, each as its tokens with spaces between them."""
    found = []
    for token in read([text], language).documents.tokens:
        if token["gap"] & end:
            found.append([])
        found[-1].append(text[token["start"] : token["end"]])
    return [" ".join(piece) for piece in found]
