"""Runs every system on a batch of labelled documents, and tallies the answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from keyx_spark.evaluation.measures import Plan
from keyx_spark.evaluation.metrics import ranked_texts
from keyx_spark.evaluation.systems import System
from keyx_spark.evaluation.tally import Answer, Document, Tally, tally
from keyx_spark.extractor import Extractor
from keyx_spark.model.folder import Model
from keyx_spark.recipe import Recipe
from keyx_spark.text.language.codes import language_code
from keyx_spark.text.language.detection import detect_languages

# source, id, text, language, gold and, per table of predictions, a dict of lists or None.
# Text is UTF-8 bytes, which may be invalid.
Row = dict[str, Any]

_VARIED = ("method", "threshold", "top_words")


def predictions_column(system: int) -> str:
    return f"predictions{system}"


class Scorer:
    def __init__(self, plan: Plan, systems: Sequence[System], recipe: Recipe) -> None:
        """The recipe holds what all systems have in common, such as the word lists."""
        self._plan, self._systems, self._language = plan, systems, recipe.language
        self._extractor = Extractor.from_recipe(recipe)

    def score(self, rows: Sequence[Row], models: Mapping[System, Model]) -> Tally:
        answers = self._extract(rows, models)
        for place, system in enumerate(self._systems):
            if system.predictions:
                answers[system] = [_prediction(row[predictions_column(place)]) for row in rows]
        documents = list(map(self._document, rows))
        return tally(self._plan, documents, [answers[system] for system in self._systems])

    def _extract(
        self, rows: Sequence[Row], models: Mapping[System, Model]
    ) -> dict[System, list[Answer]]:
        """One sweep serves all systems, so each text is read and each graph computed once."""
        variants = {
            system: {name: getattr(system.settings, name) for name in _VARIED}
            | {"top_k": self._plan.longest, "model": models.get(system)}
            for system in self._systems
            if system.settings
        }
        if not variants:
            return {}
        texts, tags = [row["text"] for row in rows], [_text(row["language"]) for row in rows]
        tables = self._extractor.sweep(texts, tags, list(variants.values()))
        return dict(zip(variants, map(_answers, tables), strict=True))

    def _document(self, row: Row) -> Document:
        text = _text(row["text"])
        language = language_code(_text(row["language"])) or self._language
        language = language or detect_languages([text])[0]
        return Document(row["source"], _text(row["id"]), text, language, _texts(row["gold"]))


def _answers(results: pa.Table) -> list[Answer]:
    lists = ranked_texts(results, "keyphrases"), ranked_texts(results, "keywords")
    return list(map(Answer, results["status"].to_pylist(), *lists))


def _prediction(lists: dict[str, list[bytes] | None] | None) -> Answer:
    if lists is None:
        return Answer("missing", [], [])
    return Answer("ok", _texts(lists.get("keyphrases")), _texts(lists.get("keywords")))


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")


def _texts(items: list[bytes] | None) -> list[str]:
    return list(map(_text, items or ()))
