"""A document cut down to the passages that hold its keyphrases."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

SHOWN_CHARACTERS = 1000
LEAST_CONTEXT = 30
LONGEST_MARK = 200
GAP = "…"


class Piece(NamedTuple):
    text: str
    phrase: Mapping[str, Any] | None = None


def excerpt(text: str, keyphrases: Sequence[Mapping[str, Any]]) -> list[Piece]:
    """The text in pieces, those that are keyphrases marked. `GAP` stands for what is left out.

    Keyphrases come best first, and their `start` and `end` count code points. Of two that overlap,
    the better is marked.
    """
    marks: list[Mapping[str, Any]] = []
    for phrase in keyphrases:
        start, end = phrase["start"], phrase["end"]
        fits = 0 <= start < end <= min(len(text), start + LONGEST_MARK)
        if fits and all(end <= mark["start"] or mark["end"] <= start for mark in marks):
            marks.append(phrase)
    marks.sort(key=lambda mark: mark["start"])

    if not marks:
        return [Piece(_shorten(text, SHOWN_CHARACTERS, 0))]
    edges = [0, *(mark[side] for mark in marks for side in ("start", "end")), len(text)]
    between = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    context = _context([len(plain) for plain in between])
    pieces = []
    for plain, mark in zip(between[:-1], marks, strict=True):
        pieces.append(Piece(_shorten(plain, context, context)))
        pieces.append(Piece(text[mark["start"] : mark["end"]], mark))
    pieces.append(Piece(_shorten(between[-1], 2 * context, 0)))
    return [piece for piece in pieces if piece.text]


def direction(text: str) -> str:
    """That of most letters. A browser's guess goes by the first, which may be a Latin name's."""
    letters = Counter(map(unicodedata.bidirectional, text[:SHOWN_CHARACTERS]))
    return "rtl" if letters["R"] + letters["AL"] > letters["L"] else "ltr"


def _context(lengths: list[int]) -> int:
    """The most characters to keep on each side of a mark, so that the whole stays short."""
    for context in range(SHOWN_CHARACTERS // 2, LEAST_CONTEXT, -10):
        if sum(min(length, 2 * context) for length in lengths) <= SHOWN_CHARACTERS:
            return context
    return LEAST_CONTEXT


def _shorten(text: str, head: int, tail: int) -> str:
    """The text's two ends, cut at spaces where it has some."""
    if len(text) <= head + tail:
        return text
    first, last = text[:head], text[len(text) - tail :]
    return f"{first.rpartition(' ')[0] or first} {GAP} {last.partition(' ')[2] or last}"
