"""Small versions of the shapes that strain time and memory. The benchmark measures large ones."""

import pytest

from keyx_spark.methods.phrases import occurrences
from keyx_spark.results import MAX_DOCUMENT_BYTES
from tests.graph.examples import random_document
from tests.support import extractor, phrases, result

SHAPES = {
    "distinct words": " ".join(f"w{i}x" for i in range(6000)),
    "one enormous word": "a" * 100_000,
    "one word repeated": "spam " * 20_000,
    "two-letter words": " ".join(a + b for a in "bcdfgjklqz" for b in "bcdfgjklqz") * 50,
    "Chinese": "机器学习是人工智能的分支" * 2000,
    "marks": "a" + "\u0301\u200d" * 20_000,
    "open markup": "<a b='<!--&lt;](x.y@" * 2000,
    "lines": "a\n" * 20_000,
}


@pytest.mark.parametrize("method", ["cascade", "three-way"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_topic_at_the_end_of_any_shape_is_found(shape, method):
    text = SHAPES[shape] + "\n\n" + "It is a quantum annealer. " * 200
    assert "quantum annealer" in phrases(text, method=method, top_words=10_000)


def test_a_topic_at_the_end_of_a_long_text_is_among_the_best():
    filler = ". ".join(map(" ".join, random_document(1, 3000, 700)))
    text = filler + ". It is a quantum annealer" * 1500
    assert "quantum annealer" in phrases(text, top_k=10)


def test_phrases_shorten_to_bound_the_occurrences(monkeypatch):
    monkeypatch.setattr(occurrences, "MOST_OCCURRENCES", 12)
    found = phrases("deep neural network, solar power plant", method="three-way")
    assert max(len(text.split()) for text in found) == 2


def test_the_limit_counts_bytes_and_spares_the_other_documents():
    texts = ["é" * (MAX_DOCUMENT_BYTES // 2) + "a", "cats", b" " * (MAX_DOCUMENT_BYTES + 1)]
    rows = extractor().extract(texts).to_pylist()
    assert [row["status"] for row in rows] == ["too_large", "ok", "too_large"]
    assert "32 MiB" in rows[0]["detail"]


def test_a_document_of_exactly_the_limit_is_read_to_its_end():
    (phrase,) = result("cats".rjust(MAX_DOCUMENT_BYTES), method="three-way")["keyphrases"]
    assert phrase["end"] == MAX_DOCUMENT_BYTES
