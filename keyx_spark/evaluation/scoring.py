"""Runs every system on a batch of labelled documents, and tallies the answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from keyx_spark.evaluation.measures import Answer, Plan
from keyx_spark.evaluation.metrics import ranked_texts
from keyx_spark.evaluation.systems import System
from keyx_spark.evaluation.tally import Document, Tally, tally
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
        variants: dict[System, dict[int, dict[str, Any]]] = {}
        for system in self._systems:
            if system.settings:
                own = {name: getattr(system.settings, name) for name in _VARIED}
                # The cascade ranks more candidates for a longer list, which can change its start.
                lengths = self._plan.lengths[0 if own["method"] == "cascade" else -1 :]
                variants[system] = {
                    k: own | {"top_k": k, "model": models.get(system)} for k in lengths
                }
        if not variants:
            return {}
        texts, tags = [row["text"] for row in rows], [_text(row["language"]) for row in rows]
        flat = [variant for by_length in variants.values() for variant in by_length.values()]
        tables = iter(self._extractor.sweep(texts, tags, flat))
        return {
            system: _answers({k: next(tables) for k in variants[system]}) for system in variants
        }

    def _document(self, row: Row) -> Document:
        text = _text(row["text"])
        language = language_code(_text(row["language"])) or self._language
        language = language or detect_languages([text])[0]
        return Document(row["source"], _text(row["id"]), text, language, _texts(row["gold"]))


def _answers(by_length: dict[int, pa.Table]) -> list[Answer]:
    *others, (_, longest) = by_length.items()
    shorter = [(top_k, ranked_texts(results)) for top_k, results in others]
    lists = ranked_texts(longest, "keyphrases"), ranked_texts(longest, "keywords")
    return [
        Answer(status, keyphrases, keywords, [(top_k, texts[row]) for top_k, texts in shorter])
        for row, (status, keyphrases, keywords) in enumerate(
            zip(longest["status"].to_pylist(), *lists, strict=True)
        )
    ]


def _prediction(lists: dict[str, list[bytes] | None] | None) -> Answer:
    if lists is None:
        return Answer("missing", [], [])
    return Answer("ok", _texts(lists.get("keyphrases")), _texts(lists.get("keywords")))


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")


def _texts(items: list[bytes] | None) -> list[str]:
    return list(map(_text, items or ()))
