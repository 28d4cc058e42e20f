import random
import re

import pyarrow as pa
import pytest

from keyx_spark.spark.phrase_graph.acronym_readings import list_readings

SCHEMA = pa.schema(dict.fromkeys(("words", "keys", "texts"), pa.list_(pa.string())))
WORDS = [
    "AB",
    "ABs",
    "A.B.",
    "AoB",
    "Ab",
    "ΑΣ",
    "ABCDEFGH",
    "a",
    "bee",
    "beta",
    "of",
    "o2",
    "x" * 15,
]


def readings(batch):
    return [sorted(tuple(r.values()) for r in row) for row in list_readings(batch).to_pylist()]


def letters(word):
    word = word.removesuffix("s")
    fits = 2 <= len(word) <= 7 and word.isalpha() and (word[0] + word[-1]).isupper()
    return word.lower() if fits else ""


def expected(row):
    written = {letters(w) for w in re.split("[ /-]", " ".join(row["words"] + row["texts"]))} - {""}
    for key, text in zip(row["keys"], row["texts"], strict=True):
        words = re.split("[ -]", key)
        if len(words) == 1:
            if len(key) <= 14:
                own = letters(text.replace(".", ""))
                yield key, True, own, own in written
            continue
        main = [words[0], *(w for w in words[1:-1] if len(w) > 3 or not w.isalpha()), words[-1]]
        for initials in {"".join(word[0] for word in some) for some in (words, main)}:
            if len(initials) > 2 or initials in written:
                yield key, False, initials, initials in written


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_plain_python_on_any_slice(seed):
    chance = random.Random(seed)

    def some_texts():
        return [
            chance.choice("  -/").join(chance.choices(WORDS, k=chance.randint(1, 4)))
            for _ in range(chance.randrange(4))
        ]

    rows = [{"words": some_texts(), "texts": some_texts()} for _ in range(300)]
    for row in rows:
        row["keys"] = [text.lower() for text in row["texts"]]
    batch = pa.RecordBatch.from_pylist(rows, SCHEMA)
    wanted = [sorted(expected(row)) for row in rows]
    assert readings(batch) == wanted
    for start in range(0, 300, 23):
        assert readings(batch.slice(start, 1)) == wanted[start : start + 1]


def test_documents_without_phrases_have_no_readings():
    rows = [{}, {"words": ["SVM"], "keys": [], "texts": []}]
    assert readings(pa.RecordBatch.from_pylist(rows, SCHEMA)) == [[], []]
    assert readings(pa.RecordBatch.from_pylist([], SCHEMA)) == []
