import html
import pickle
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyx_spark import Extractor, batching, sample
from keyx_spark.errors import UsageError
from keyx_spark.results import REGIONS, RESULT_SCHEMA
from keyx_spark.settings.extraction import METHODS
from keyx_spark.text import reader
from tests.support import extractor

SAMPLE = [document["text"] for document in sample.documents()]
FRAGMENTS = [
    *("neural network", "Neural Networks", "NN", "(NN)", "of", "the", "IT", "Dr.", "U.S.", "C++"),
    *(
        "l'",
        "'s",
        ".NET",
        ".ne",
        "3.5",
        "a",
        "x",
        "é",
        "ﬁ",
        "İ",
        "ß",
        "机器学习",
        "の",
        "カ",
        "การ",
        "भारत",
    ),
    *(
        "<",
        ">",
        "</",
        "<a href=",
        "<p>",
        "<!--",
        "-->",
        "<![CDATA[",
        "<script>",
        "&",
        "&lt;",
        "&gt;",
    ),
    *("&amp;", "&#", "&#233;", "&nbsp;", "http://", "www.", ".com", "](", "\r\n", "\n\n", "1. "),
    *" \n\t\0.,-/_@:;=#()'\"+*’–\u00ad\u0301\u200d\u200b\ufeff\uffff\u2029\ufe0f\ud800😀",
    *[" "] * 12,
]
TEXTS = st.text(max_size=60) | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)
LANGUAGES = st.sampled_from([None, "en", "en", "fr", "zh", "tr"])
LISTS = {
    "protected": ("neural network", "of the", "x (a)", "IT", "机器学习"),
    "synonyms": ("NN, neural network", "a & x, C++"),
    "blocked": ("é",),
}


def letters(text):
    return [character for character in text if character.isalnum()]


def assert_contract(text, row):
    assert row["status"] in ("ok", "empty"), row["detail"]
    for found in (row["keywords"], row["keyphrases"]):
        scores = [item["score"] for item in found]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < score <= 1 for score in scores)
        assert len({item["text"] for item in found}) == len(found)
        assert row["status"] == "ok" or not found
    assert len({phrase["key"] for phrase in row["keyphrases"]}) == len(row["keyphrases"])
    for phrase in row["keyphrases"]:
        assert phrase["key"]
        assert phrase["count"] >= 1
        assert phrase["region"] in (*REGIONS, None)
        assert 0 <= phrase["start"] < phrase["end"] <= len(text)
        written = text[phrase["start"] : phrase["end"]]
        assert written == written.strip()
        if written.isascii() and not {"&", "\n", "\r", "\0", "<"} & set(written):
            assert written.split() == phrase["text"].split()
        elif "&" not in written:
            assert letters(written) == letters(phrase["text"])
        elif "&amp;" not in written and "&#" not in written.replace("&#233;", ""):
            assert letters(html.unescape(written)) == letters(html.unescape(phrase["text"]))


@pytest.mark.parametrize(
    "chosen",
    [*({"method": method} for method in METHODS), LISTS, {"vocabulary": ("of the", "x, a", "NN")}],
    ids=[*METHODS, "lists", "vocabulary"],
)
@settings(max_examples=25)
@given(st.lists(TEXTS, min_size=4, max_size=12), LANGUAGES)
def test_any_text_keeps_the_contract_whatever_its_batch(chosen, texts, language):
    shared, languages = extractor(**chosen), [language] * len(texts)
    table = shared.extract(texts, languages)
    table.validate(full=True)
    rows = table.to_pylist()
    for text, row in zip(texts, rows, strict=True):
        assert_contract(text, row)
    assert shared.extract(texts[::-1], languages).to_pylist() == rows[::-1]
    assert shared.extract(texts[1:2], [language]).to_pylist() == rows[1:2]


@pytest.mark.parametrize("method", METHODS)
def test_caches_and_batch_sizes_change_no_result(method, monkeypatch):
    expected = extractor(method=method, top_k=10).extract(SAMPLE).to_pylist()
    for text, row in zip(SAMPLE, expected, strict=True):
        assert_contract(text, row)
        assert 1 <= len(row["keyphrases"]) <= 10
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 3)
    monkeypatch.setattr(reader, "MOST_CACHED_WORDS", 300)
    monkeypatch.setattr(reader, "MOST_CACHED_LANGUAGES", 2)
    fresh = Extractor(method=method, top_words=500)
    assert fresh.extract(SAMPLE[::-1]).to_pylist() == expected[::-1]


def test_the_cache_of_words_is_bounded(monkeypatch):
    monkeypatch.setattr(reader, "MOST_CACHED_WORDS", 250)
    own = reader.Reader(extractor().recipe.word_lists)
    texts = [" ".join(f"w{batch}x{i}" for i in range(100)) for batch in range(10)]
    assert max(own.read([text], "en").documents.lexicon.size for text in texts) <= 350


def test_texts_without_words_are_empty():
    texts = [None, float("nan"), pd.NA, "", " \r\n", "?! …", "12 3.5", "😀", "<p></p>", b""]
    for row in extractor().extract(texts).to_pylist():
        assert (row["status"], row["keywords"], row["keyphrases"]) == ("empty", [], [])
        assert row["detail"]


def test_no_texts_give_an_empty_table():
    assert extractor().extract([]).equals(RESULT_SCHEMA.empty_table())


@pytest.mark.parametrize(
    "wrap",
    [tuple, iter, pd.Series, pa.array, lambda texts: pa.chunked_array([texts[:1], texts[1:]])],
)
def test_texts_come_in_any_container(wrap):
    texts = ["solar power", None, "café crème"]
    assert extractor().extract(wrap(texts)).equals(extractor().extract(texts))


def test_invalid_utf8_is_read_and_reported():
    damaged = pa.array([b"solar power \xff\xfe wind"]).view(pa.string())
    (row,) = extractor(method="three-way").extract(damaged).to_pylist()
    assert [phrase["text"] for phrase in row["keyphrases"]] == ["solar power", "wind"]
    assert (row["status"], "not valid UTF-8" in row["detail"]) == ("ok", True)


def test_one_failing_document_spares_its_batch(monkeypatch):
    read = reader.Reader.read

    def read_or_fail(self, texts, language):
        if "poison" in texts:
            raise ValueError("unreadable")
        return read(self, texts, language)

    monkeypatch.setattr(reader.Reader, "read", read_or_fail)
    rows = extractor(language="en").extract(["cats", "poison", 7, "dogs"]).to_pylist()
    assert [row["status"] for row in rows] == ["ok", "error", "error", "ok"]
    assert "unreadable" in rows[1]["detail"]
    assert "int" in rows[2]["detail"]
    assert rows[3]["keyphrases"][0]["text"] == "dogs"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: extractor().extract("one text"), "must be a list"),
        (lambda: extractor().extract(["a", "b"], ["en"]), "2 texts but 1 languages"),
        (lambda: Extractor(language="klingonese"), "is no language"),
    ],
)
def test_a_wrong_call_is_explained(call, message):
    with pytest.raises(UsageError, match=message):
        call()


def test_a_sweep_equals_separate_runs():
    variants = [{"method": "three-way", "threshold": 0.1}, {"top_k": 3}, {"method": "supervised"}]
    tables = extractor().sweep(SAMPLE[:5], None, variants)
    for variant, table in zip(variants, tables, strict=True):
        assert table.equals(extractor(**variant).extract(SAMPLE[:5]))


def test_threads_and_a_pickled_copy_give_the_same_results():
    copy = pickle.loads(pickle.dumps(extractor()))
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(lambda text: copy.extract([text]), SAMPLE))
    assert pa.concat_tables(tables).equals(extractor().extract(SAMPLE))
