"""The one function that does all per-document work, without Spark."""

import importlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from keyx_spark.batching import Refusal, Texts, as_list, sort_texts
from keyx_spark.errors import DataError, UsageError
from keyx_spark.methods.outcome import Outcome
from keyx_spark.recipe import Recipe
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.tables import in_input_order, refusal_table, result_table
from keyx_spark.text.controls import without_synonyms
from keyx_spark.text.reader import Batch, Reader


class Extractor:
    """Gives texts their keywords and keyphrases.

    Takes any setting as a keyword argument, as in `Extractor(top_k=15)`. It remembers the words
    that it has met, so keep one and give it many texts at a time. Threads may share it.
    """

    def __init__(self, **settings: Any) -> None:
        self._use(Recipe.load(ExtractionSettings.create(**settings)))

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> "Extractor":
        extractor = cls.__new__(cls)
        extractor._use(recipe)
        return extractor

    def __reduce__(self) -> tuple[Any, ...]:
        return Extractor.from_recipe, (self.recipe,)

    def extract(self, texts: Iterable[Any], languages: Iterable[Any] | None = None) -> pa.Table:
        """One row per text, in order. A text that cannot be analysed gets a `status` that says so.

        `texts` holds strings, UTF-8 bytes or nulls. `languages` has a code or a null per text.
        """
        return self.sweep(texts, languages, [{}])[0]

    def sweep(
        self,
        texts: Iterable[Any],
        languages: Iterable[Any] | None,
        variants: Sequence[Mapping[str, Any]],
    ) -> list[pa.Table]:
        """One result per variant, with each text read, and each graph computed, once.

        A variant changes settings other than the language and the word lists. Its `model` is a
        `Model`.
        """
        recipes = [self._variant(**variant) for variant in variants]
        batches, refusals = sort_texts(
            as_list(texts, "texts"),
            None if languages is None else as_list(languages, "languages"),
            self.recipe.language,
        )
        rows: list[int] = []
        tables: list[list[pa.Table]] = []
        batches.reverse()
        while batches:
            batch = batches.pop()
            try:
                tables.append(self._analyse(batch, recipes))
                rows += batch.rows
            except DataError:  # of a word list or the model, so every document would fail
                raise
            except Exception as error:
                if len(batch.rows) > 1:
                    batches += _halves(batch)
                else:
                    detail = f"{type(error).__name__}: {error}".replace("\0", " ")[:500]
                    refusals.append(Refusal(batch.rows[0], "error", detail, batch.language))
        if refusals or not tables:
            tables.append([refusal_table(refusals)] * len(recipes))
            rows += [refusal.row for refusal in refusals]
        return [in_input_order(list(parts), rows) for parts in zip(*tables, strict=True)]

    def explain(self, text: str, language: str | None = None) -> list[dict[str, Any]]:
        """Why the cascade ranks each keyphrase of one text where it does, best first."""
        from keyx_spark.methods.cascade.explanation import explain

        if self.recipe.settings.method != "cascade":
            raise UsageError("Only the cascade explains its ranking. Leave the method unset.")
        phrases = self.extract([text], [language]).to_pylist()[0]["keyphrases"]
        if not phrases:
            return []
        (batch,), _ = sort_texts([text], [language], self.recipe.language)
        reasons = explain(self._reader.read(batch.texts, batch.language), self.recipe)
        return [phrase | reason for phrase, reason in zip(phrases, reasons, strict=False)]

    def _use(self, recipe: Recipe) -> None:
        # Once it has freed a block this large, glibc keeps a batch's memory for the next batch.
        np.empty(30 << 20, np.uint8)
        self.recipe = recipe
        self._reader = Reader(recipe.word_lists, recipe.uses_tagger)

    def _variant(self, model: Any = None, **changes: Any) -> Recipe:
        recipe = self.recipe.with_settings(**changes) if changes else self.recipe
        recipe = recipe if model is None else recipe.with_model(model)
        recipe.require_method()
        return recipe

    def _analyse(self, texts: Texts, recipes: list[Recipe]) -> list[pa.Table]:
        batch = self._reader.read(texts.texts, texts.language)
        return [
            result_table(batch, texts.texts, _run_method(batch, recipe), recipe.settings)
            for recipe in recipes
        ]


def _run_method(batch: Batch, recipe: Recipe) -> Outcome:
    """Each method is a module of `methods`, with a function `extract`."""
    name = recipe.settings.method.replace("-", "_")
    outcome = importlib.import_module(f"keyx_spark.methods.{name}").extract(batch, recipe)
    keywords = without_synonyms(outcome.keywords, batch.controls.filter, batch.terms.rows["key"])
    return outcome._replace(keywords=keywords)


def _halves(batch: Texts) -> list[Texts]:
    """Split a batch that failed, to find the document that is at fault."""
    middle = len(batch.rows) // 2
    parts = slice(middle, None), slice(middle)
    return [Texts(batch.language, batch.rows[part], batch.texts[part]) for part in parts]
