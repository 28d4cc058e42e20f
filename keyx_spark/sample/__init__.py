"""A small corpus for `keyx demo` and the tests: 30 English texts and 5 in other languages.

A language model wrote the texts for keyx, and their keyphrases are model-labelled. They show that
training and evaluation run; they are no measure of quality.
"""

import json
from importlib import resources
from typing import Any

CORPUS = resources.files(__name__) / "corpus.jsonl"


def documents() -> list[dict[str, Any]]:
    """Each has an id, a title, a text and a list of keyphrases."""
    return [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
