import itertools
import random

import pyarrow as pa
import pytest

# Made-up words that no stemmer changes.
WORDS = ["".join(parts) + "k" for parts in itertools.product("bdfghklmnprtvz", "aiou", repeat=2)]


def _planted(sizes, seed=0, own_words=6, shared_words=6):
    """Rows of `subject`, `language`, `words` and `keys`. Each subject has 20 words of its own."""
    chance = random.Random(seed)
    rows = []
    for subject, size in enumerate(sizes):
        own = WORDS[100 + 20 * subject :][:20]
        for _ in range(size):
            words = chance.sample(own, own_words) + chance.sample(WORDS[:100], shared_words)
            chance.shuffle(words)
            keys = [f"{own[i]} {own[i + 1]}" for i in chance.sample(range(12), 3)]
            rows.append({"subject": subject, "language": "en", "words": words, "keys": keys})
    chance.shuffle(rows)
    return rows


@pytest.fixture(scope="session")
def planted():
    return _planted


@pytest.fixture(scope="session")
def batch():
    texts = pa.list_(pa.string())
    schema = pa.schema({"language": pa.string(), "words": texts, "keys": texts})
    return lambda rows: pa.RecordBatch.from_pylist(rows, schema)
