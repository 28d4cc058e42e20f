"""Nouns and adjectives by a tagger, for paper 2's candidate filter. Needs the tagger extra."""

import re
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from keyx_spark.errors import UsageError

_KEPT_CLASSES = ("NOUN", "PROPN", "ADJ")
_MODEL_SIZES = ("sm", "md", "lg")
_UNUSED_STEPS = ("parser", "senter", "ner", "lemmatizer", "trainable_lemmatizer")
# spaCy needs memory in proportion to a text, and refuses one of a million characters. Long texts
# are cut after a sentence if possible, else after a word.
_PIECE = re.compile(r"(?s).{1,5000}\Z|.{2500,5000}[.!?。]\s|.{1,5000}\s|.{5000}")
_PIECES_PER_BATCH = 16
# The models learnt from text without line wraps or tabs, and tag the words around them worse.
_ODD_SPACE = re.compile(r"[^\S ]")


def require_tagger(language: str) -> str:
    """The name of the language's installed spaCy model; a UsageError says what to install."""
    genre = "web" if language in ("en", "zh") else "news"
    prefix = f"{'nb' if language == 'no' else language}_core_{genre}"
    download = f"python -m spacy download {prefix}_sm"
    if find_spec("spacy") is None:
        raise UsageError(
            "The noun and adjective filter needs spaCy. On every machine, run "
            f"`pip install 'keyx-spark[tagger]'` and `{download}`."
        )
    for size in _MODEL_SIZES:
        if prefix.isidentifier() and find_spec(f"{prefix}_{size}"):
            return f"{prefix}_{size}"
    raise UsageError(
        f"The noun and adjective filter has no spaCy model for the language {language!r}. "
        f"If spaCy has one, run `{download}` on every machine. If not, turn the filter off."
    )


def noun_adjective_spans(texts: list[str], language: str) -> list[np.ndarray]:
    """For each text, int32 (n, 2): the code-point spans of its nouns, names and adjectives."""
    pipeline = _pipeline(language)
    pieces = (
        (piece[0], (number, piece.start()))
        for number, text in enumerate(texts)
        for piece in _PIECE.finditer(_ODD_SPACE.sub(" ", text.encode("utf-8", "replace").decode()))
    )
    kept = [pipeline.vocab.strings[name] for name in _KEPT_CLASSES]
    spans = [[np.empty((0, 2), np.int32)] for _ in texts]
    with pipeline.memory_zone():  # or spaCy remembers every word that it has seen
        tagged = pipeline.pipe(pieces, as_tuples=True, batch_size=_PIECES_PER_BATCH)
        for document, (number, offset) in tagged:
            word_class, start, length = document.to_array(["POS", "IDX", "LENGTH"]).T
            bounds = np.column_stack([start, start + length]).astype(np.int32) + offset
            spans[number].append(bounds[np.isin(word_class, kept)])
    return [np.concatenate(parts) for parts in spans]


@cache
def _pipeline(language: str) -> Any:
    name = require_tagger(language)

    import spacy

    return spacy.load(name, exclude=_UNUSED_STEPS)
