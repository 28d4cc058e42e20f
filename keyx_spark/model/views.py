"""Further ways in which training reads some documents, so that texts like that rank well too."""

from collections.abc import Callable
from typing import Any, NamedTuple

from keyx_spark.text.language.traits import Trait
from keyx_spark.text.reader import Batch

_LONG_BYTES, _OPENING_BYTES = 10_000, 1200


class View(NamedTuple):
    one_in: int = 1  # of the documents
    hidden: tuple[Trait, ...] = ()  # as in a language without lists; it also has no lexical memory
    recase: Callable[[str], str] = str
    opening: bool = False  # a long document's opening stands for a short text with few keyphrases

    def part_of(self, text: Any) -> Any:
        """What this view reads of a text; None if nothing."""
        if not self.opening:
            return text
        data = text.encode(errors="replace") if isinstance(text, str) else text
        if data is None or len(data) < _LONG_BYTES:
            return None
        return data[: data.rfind(b".", 0, _OPENING_BYTES) + 1] or None

    def hiding(self, batch: Batch) -> Batch:
        if not self.hidden:
            return batch
        words = batch.documents.words.copy()
        for trait in self.hidden:
            words[trait.name.lower()] = 0
        return batch._replace(documents=batch.documents._replace(words=words))


_CLASSES = tuple(trait for trait in Trait if trait != Trait.FREQUENCY)
VIEWS = (
    View(),
    View(3, hidden=_CLASSES),
    View(13, hidden=tuple(Trait)),
    View(7, recase=str.lower),
    View(17, recase=str.upper),
    View(opening=True),
    View(3, hidden=_CLASSES, opening=True),
    View(7, recase=str.lower, opening=True),
)
FULL = 0  # the first view, of every document as it is
